package pool

import (
	"context"
	"os"
	"slices"
	"time"

	"example.com/quarters/platform/disk"
)

// A whole batch has this time. Whatever deletes one of its objects, or marks one as damaged, gives it another.
var intactTime = time.Unix(1, 0)

// markIntact may fail. The next patrol then only raises a false alarm.
func markIntact(batch string) { _ = os.Chtimes(batch, time.Time{}, intactTime) }

func isIntact(batch string) bool {
	info, err := os.Lstat(batch)
	return err == nil && info.ModTime().Equal(intactTime)
}

// The time of this file, in the pool's directory, is when damage was last found.
const damageFoundName = "/damage-found"

// Patrol looks for damage to the pool in dir, in a time that does not grow with its contents. It returns when
// any was last found: a tree that was saved before then has to be gone through again, though it is unchanged.
// It notices every object that is missing or is marked as damaged. Of those that were written to, it notices the newest.
func Patrol(dir string, now time.Time) (lastFound time.Time) {
	const mostObjects = 2000
	entries, _ := disk.List(dir) // whoever needs the objects says what is wrong
	room := mostObjects
	for _, entry := range slices.Backward(entries) {
		if !entry.IsDir() {
			continue
		}
		batch := dir + "/" + entry.Name()
		if room > 0 {
			room -= checkRewritten(batch, room)
		}
		if isIntact(batch) {
			continue
		}
		lastFound = now
		if os.WriteFile(dir+damageFoundName, nil, 0o600) == nil && os.Chtimes(dir+damageFoundName, now, now) == nil {
			markIntact(batch)
		}
	}
	if info, err := os.Lstat(dir + damageFoundName); err == nil && lastFound.IsZero() {
		return info.ModTime()
	}
	return lastFound
}

// checkRewritten looks at up to so many objects of a batch, and reads those that were written after it arrived.
func checkRewritten(path string, most int) (seen int) {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	arrived := disk.StampOf(info).CTime
	objects, _ := file.Readdir(most)
	for _, object := range objects {
		var sum Digest
		if sum.UnmarshalText([]byte(object.Name())) != nil || object.ModTime().UnixNano() <= arrived {
			continue
		}
		if actual, err := sumOfFile(context.Background(), path+"/"+object.Name()); err == nil && actual != sum {
			markDamaged(path + "/" + object.Name())
		}
	}
	return len(objects)
}
