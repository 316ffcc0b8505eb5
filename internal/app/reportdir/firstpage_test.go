package reportdir

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/testkit"
)

func machine(name, meter, price string) line {
	return line{
		Service: "Virtual Machines", Meter: meter, Unit: "1 Hour", Quantity: "24", Price: price,
		Resource: "/subscriptions/" + testkit.SubscriptionA +
			"/resourceGroups/rg-data/providers/Microsoft.Compute/virtualMachines/" + name,
	}
}

func TestTheFirstPageAnswersInPlainWords(t *testing.T) {
	t.Parallel()
	steady := machine("vm-steady", "D2", "1")
	s := testkit.Store(t, between("2022-03-01", "2022-04-30", steady),
		between("2022-04-21", "2022-04-30", machine("vm-new", "D4", "2")))
	files := write(t, s, april, Options{Budget: money("1500")})
	first, _, _ := strings.Cut(files["2022-04.md"], "\n## ")
	// April is 30 days at $24 and 10 at $48. May will be 31 at $72.
	says(t, first, "### What we paid\n\nAzure cost $1,200.00", "### What happened\n\n- On 21 Apr", "vm-new",
		"### Where it is heading\n\nApril 2022 came in $300.00 (20.0%) under", "about $732 over the same budget",
		"### What to decide\n\n- Cut about $732 a month, or raise the budget.\n",
		"- Accept or reverse the rise in vm-new, about $1,461 a month")
	if n := strings.Count(first, "$1,200.00"); n != 1 {
		t.Errorf("the total is said %d times", n)
	}
	body, appendix, _ := strings.Cut(files["2022-04.md"], "## Appendix")
	says(t, strings.ToLower(body), "!effective rate", "!calendar", "!driver", "!meter", "!anomal",
		"(charts/2022-04-event-1.svg)\n*vm-new: cost a day, with 21 apr marked.*")
	says(t, appendix, "| New | Kinds of item that the earlier period did not have | +$480.00 |", "### About the data")
	says(t, files["charts/2022-04-event-1.svg"], ">21 Apr<", ">1 Mar<", ">30 Apr<", ">$50<")
	says(t, text(t, s, april, Options{}), "!day by day", "!![")

	q := april
	q.Known = []bill.KnownEvent{{About: "vm-new", Note: "For the launch"}}
	says(t, text(t, s, q, Options{}), "from now on. Its owner's note: “For the launch”\n", "!Accept or reverse")
}

func TestTheFirstPageSeesThroughRefundsAndInstalments(t *testing.T) {
	t.Parallel()
	paid := line{
		Service: "Virtual Machines", Meter: "D8", ChargeType: "Purchase", PricingModel: "Reservation",
		Frequency: "Recurring", CommitmentName: "RI-erp", Quantity: "1", Price: "100",
		Resource: "/providers/Microsoft.Capacity/reservationOrders/11111111-0000-4000-8000-000000000001",
	}
	refund := line{Service: "Support", Meter: "Plan", ChargeType: "Refund", Quantity: "1", Price: "-300"}
	s := testkit.Store(t, between("2022-01-01", "2022-04-30", machine("vm-steady", "D2", "1")),
		on("2022-01-05", paid), on("2022-02-05", paid), on("2022-03-05", paid), on("2022-04-05", paid),
		on("2022-04-12", refund))
	first, _, _ := strings.Cut(text(t, s, april, Options{Budget: money("800"), YearlyBudget: money("9000")}), "\n## ")
	// March is 31 days at $24 and $100: $844. April is $820 less $300. The year is 365 days and 12 payments, less $300.
	says(t, first, "$520.00 in April 2022, including $100.00 of purchases and after $300.00 of refunds and credits.",
		"Without refunds and credits, it is $24.00 (2.8%) less.", "but only because of refunds and credits.",
		"May 2022 will cost about $844", "about $44.00 over the same budget", "- Cut about $44.00 a month",
		"The year from January 2022 is heading for about $9,660", "about $660 over the budget of $9,000.00")
}

func TestAReportAsksAboutAReservationThatEnded(t *testing.T) {
	t.Parallel()
	covered := machine("vm-erp", "D8", "0")
	covered.PricingModel, covered.CommitmentName = "Reservation", "RI-erp"
	s := testkit.Store(t, between("2022-02-01", "2022-04-30", machine("vm-steady", "D2", "1")),
		between("2022-02-01", "2022-04-20", covered), between("2022-04-21", "2022-04-30", machine("vm-erp", "D8", "2")))
	// $48 a day, over a mean month of 30.4375 days.
	says(t, text(t, s, april, Options{}), "!Accept or reverse", "A reservation or savings plan is a promise",
		"- Replace the reservation RI-erp (action 1 includes that), or go on paying about $1,461 a month more without it.",
		"That is before the price of a new one.", "| $0.00 | $480.00 | +$480.00 |", "!| new |")
}

func TestAReportAsksAboutAReservationThatGoesUnused(t *testing.T) {
	t.Parallel()
	covered := machine("vm-erp", "D8", "1")
	covered.PricingModel, covered.CommitmentName, covered.Commitment = "Reservation", "RI-erp", "erp"
	unused := covered
	unused.ChargeType, unused.Resource = "UnusedReservation", testkit.None
	s := testkit.StoreOf(t, testkit.Run{Type: "AmortizedCost", Lines: between("2022-03-01", "2022-03-31", covered)},
		testkit.Run{Type: "AmortizedCost", Lines: slices.Concat(
			between("2022-04-01", "2022-04-20", covered), between("2022-04-21", "2022-04-30", unused))})
	// $24 on each of 30 days.
	says(t, text(t, s, april, Options{}), "- Find a use for RI-erp, or ask for an exchange: about $720 a month")
}

func TestTheBridgeCountsASwapOnce(t *testing.T) {
	t.Parallel()
	old := machine("vm-web", "D2", "1")
	old.MeterID = "11111111-0000-4000-8000-000000000001"
	renumbered := old
	renumbered.MeterID = "11111111-0000-4000-8000-000000000002"
	moved := renumbered
	moved.Region, moved.Price = "japaneast", "1.5"
	moved.Resource = strings.Replace(old.Resource, "rg-data", "rg-japan", 1)
	for name, c := range map[string]struct {
		last, first string
		next        line
		want        string
	}{
		"a move":              {"2022-04-20", "2022-04-21", moved, "less what that cost | +$120.00 |"},
		"a resize on the 1st": {"2022-03-31", "2022-04-01", machine("vm-web", "D4", "2"), "that cost | +$720.00 |"},
		"a new ID on the 1st": {"2022-03-31", "2022-04-01", renumbered, "!Resized"},
		"a new meter ID":      {"2022-04-20", "2022-04-21", renumbered, "!| Usage |"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := testkit.Store(t, between("2022-02-01", c.last, old), between(c.first, "2022-04-30", c.next))
			says(t, text(t, s, april, Options{}), c.want, "!| New |", "!| Stopped |", "!| Usage |",
				"31 | -$24.00 |")
		})
	}
}

func TestAReportCarriesTheFirm(t *testing.T) {
	t.Parallel()
	var picture bytes.Buffer
	check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	s, o := growing(t), Options{Out: t.TempDir()}
	o.Firm = settings.Firm{
		Name: "<b>Fabrikam", Logo: file(t, "logo.jpg", picture.String()),
		Colour: settings.Colour{Value: &color.RGBA{R: 0xff, G: 0xdd}},
	}
	files := write(t, s, april, o)
	says(t, files["2022-04.md"], "Prepared by &lt;b\\>Fabrikam", "](charts/2022-04-logo.png)\n\n# Azure")
	says(t, files["2022-04.html"], `<img class="logo" src="data:image/png;base64,`, "--brand: #ffdd00",
		"!--accent: #ffdd00", "!<b>")
	says(t, files["charts/2022-04-months.svg"], "#FFDD00")

	o.Firm.Logo = file(t, "logo.svg", "\ufeff"+`<?xml version="1.0" encoding="iso-8859-1"?><svg onload="alert(1)"/>`)
	files = write(t, s, april, o)
	says(t, files["2022-04.html"], `<img class="logo" src="data:image/svg+xml;base64,`, "!onload")
	if _, left := files["charts/2022-04-logo.png"]; left {
		t.Error("the old logo is left")
	}
	for want, logo := range map[string]string{
		"is an address": "https://logo.invalid/a.png", "read the logo": "missing.png",
		"not a PNG, JPEG or SVG": file(t, "logo.svg", "<html><svg/></html>"),
		"over the limit":         file(t, "logo.png", string(slices.Concat(picture.Bytes(), make([]byte, mostLogo)))),
	} {
		o.Firm.Logo = logo
		if _, err := Write(t.Context(), s, april, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
