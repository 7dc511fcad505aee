package task

import (
	"context"
	"testing"
)

func TestASurveyGivesUpALookThatIsNoLongerWanted(t *testing.T) {
	var survey Survey[string]
	want := func(name string, now Moment) func() {
		cmd := survey.Want(t.Context(), name, now, func(context.Context) (string, error) { return "of " + name, nil })
		if cmd == nil {
			return nil
		}
		return func() { cmd().(Then)() }
	}
	finishFirst := want("first", Moment{})
	if want("second", Moment{}) != nil {
		t.Fatal("two looks go on at once")
	}
	finishFirst()
	if value, ended, _ := survey.Of("first"); ended {
		t.Errorf("a look that was given up left %q", value)
	}
	want("second", Moment{})()
	if value, _, _ := survey.Of("second"); value != "of second" {
		t.Errorf("it found %q", value)
	}
	if want("second", Moment{Rereads: 1}) == nil {
		t.Error("it does not look again when the user asks")
	}
}
