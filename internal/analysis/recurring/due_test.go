package recurring

import (
	"fmt"
	"strings"
	"testing"

	"spend/internal/bill"
)

func TestWhatFallsDueFrom10AprilToTheEndOfMay(t *testing.T) {
	day := func(text string) bill.Day {
		d, err := bill.ParseDay(text)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	for name, c := range map[string]struct {
		frequency         Frequency
		order, paid, want string
	}{
		"a commitment's first instalment": {Recurring, "ri", "2022-03-20", "04-20 05-20"},
		"paid already this month":         {Recurring, "ri", "2022-03-05 2022-04-05", "05-05"},
		"on the month's last day":         {Recurring, "ri", "2022-02-28 2022-03-31", "04-30 05-31"},
		"a day late":                      {Recurring, "ri", "2022-02-08 2022-03-08", "04-10 05-08"},
		"ended":                           {Recurring, "ri", "2022-02-01 2022-03-01", ""},
		"two a month":                     {Recurring, "", "2022-03-02 2022-03-12 2022-04-02", "04-12 05-02 05-12"},
		"a plan that may be yearly":       {Recurring, "", "2022-03-20", ""},
		"one-offs, however alike":         {OneTime, "", "2022-01-20 2022-02-20 2022-03-20", ""},
		"unlabelled, twice":               {"", "", "2022-02-20 2022-03-20", ""},
		"unlabelled, three times":         {"", "", "2022-01-20 2022-02-20 2022-03-20", "04-20 05-20"},
		"bought once a year ago":          {OneTime, "ri", "2021-05-03", ""},
		"renewed before":                  {OneTime, "ri", "2020-05-03 2021-05-03", "05-03"},
	} {
		one := &charge{frequency: c.frequency}
		for text := range strings.FieldsSeq(c.paid) {
			one.paid = append(one.paid, Payment{Day: day(text), Cost: bill.Estimated(500), Order: c.order})
		}
		var got []string
		for _, p := range schedule([]*charge{one}, bill.Period{First: day("2022-04-10"), Last: day("2022-05-31")}) {
			got = append(got, fmt.Sprint(p.Day)[5:])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %q", name, got, c.want)
		}
	}
}
