package bill_test

import (
	"testing"

	"spend/internal/bill"
)

func TestParseFilter(t *testing.T) {
	for text, want := range map[string]bill.Filter{
		"meter=a~b":             {Dimension: bill.Meter, Value: "a~b"},
		"meter=a!=b":            {Dimension: bill.Meter, Value: "a!=b"},
		"Resource Group != hub": {Dimension: bill.ResourceGroup, Value: "hub", Exclude: true},
		"meter~a=b":             {Dimension: bill.Meter, Value: "a=b", Pattern: true},
		"meter!~a*":             {Dimension: bill.Meter, Value: "a*", Exclude: true, Pattern: true},
		"tag:a~b=c":             {Dimension: "tag:a~b", Value: "c"},
		"tag:a~*b=c":            {Dimension: "tag:a", Value: "*b=c", Pattern: true},
		"tag:team!=":            {Dimension: "tag:team", Exclude: true},
	} {
		got, err := bill.ParseFilter(text)
		if again, _ := bill.ParseFilter(got.String()); err != nil || got != want || again != want {
			t.Errorf("%s: got %#v, then %#v, %v", text, got, again, err)
		}
	}
}

func TestPatternsFitWholeNames(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"a*", "AB", true}, {"a*", "ba", false}, {"a", "ab", false}, {"a*a", "a", false}, {"a*a", "aa", true},
		{"*b*c", "abxbc", true}, {"*b*c", "acb", false}, {"*", "", true}, {"a?", "ab", false},
	} {
		if got := (bill.Filter{Value: c.pattern, Pattern: true}).Names(c.name); got != c.want {
			t.Errorf("%q fits %q: %v", c.pattern, c.name, got)
		}
	}
}
