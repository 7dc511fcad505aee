package pool

import (
	"math/big"
	"slices"

	"example.com/quarters/platform/disk"
)

// Usage tells which objects saved trees need, and how much room those take. It reads each page of an index once.
type Usage struct {
	pool  *Pool
	pages map[Digest][]int32 // the numbers of the objects that each page names
	sizes []int64            // by number; nil until they are needed
}

// Need is a set of objects.
type Need struct{ numbers big.Int }

// Add takes in the objects of another set.
func (n *Need) Add(other *Need) { n.numbers.Or(&n.numbers, &other.numbers) }

func (n *Need) has(number int) bool { return n.numbers.Bit(number) == 1 }

// Usage starts to measure the pool as it was when it was opened.
func (p *Pool) Usage() *Usage { return &Usage{pool: p, pages: map[Digest][]int32{}} }

// Of finds the objects that those indexes need. It reports false if one of them cannot be read.
func (u *Usage) Of(indexes []Digest) (need *Need, known bool) {
	need = &Need{}
	for _, index := range indexes {
		pages, err := u.pool.pages(index)
		if err != nil || !u.read(pages) {
			return need, false
		}
		for _, sum := range append(pages, index) {
			own, _ := u.pool.number(sum) // it has just been read
			need.numbers.SetBit(&need.numbers, own, 1)
			for _, number := range u.pages[sum] {
				need.numbers.SetBit(&need.numbers, int(number), 1)
			}
		}
	}
	return need, true
}

func (u *Usage) read(pages []Digest) bool {
	unread := slices.DeleteFunc(slices.Clone(pages), func(page Digest) bool { return u.pages[page] != nil })
	for read := range u.pool.decodeAhead(unread) {
		if read.err != nil {
			return false
		}
		numbers := make([]int32, 0, len(read.records))
		for _, r := range read.records {
			if number, found := u.pool.number(r.contents); found {
				numbers = append(numbers, int32(number))
			}
		}
		u.pages[unread[0]], unread = numbers, unread[1:]
	}
	return true
}

// Bytes is the room that a set of objects takes on the disk.
func (u *Usage) Bytes(need *Need) (bytes int64) {
	for number, size := range u.measure() {
		if need.has(number) {
			bytes += size
		}
	}
	return bytes
}

// Total is the room that all objects take, needed or not.
func (u *Usage) Total() (bytes int64) {
	for _, size := range u.measure() {
		bytes += size
	}
	return bytes
}

func (u *Usage) measure() []int64 {
	if u.sizes == nil {
		u.sizes = make([]int64, len(u.pool.objects))
		for number := range u.sizes {
			status, _ := disk.WorkingDir().Lstat(u.pool.pathOf(&u.pool.objects[number])) // one that has gone takes none
			u.sizes[number] = status.Allocated
		}
	}
	return u.sizes
}
