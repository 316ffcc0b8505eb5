package cell

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
)

func TestNumber(t *testing.T) {
	for _, c := range []struct {
		text     string
		mark     byte
		want     string
		evidence Evidence
	}{
		{"12", '.', "12", 0},
		{"-0.1", '.', "-0.1", Proof},
		{"90071992547409.93", '.', "90071992547409.93", Proof},
		{"0.0000000072922557592391990000", '.', "0.000000007292255759", Proof},
		{"0.9999999999999999995", '.', "1", Proof},
		{"5.64902E-05", '.', "0.0000564902", Proof},
		{"5,64902E-05", ',', "0.0000564902", Proof},
		{"1.234", '.', "1.234", Ambiguous},
		{"1,234", '.', "1234", Ambiguous | Unusual},
		{"1,234.50", '.', "1234.5", Proof},
		{"1,23,456.50", '.', "123456.5", Proof},
		{"1.234,50", ',', "1234.5", Proof},
		{"1\u202f234,50 €", ',', "1234.5", Proof},
		{"1'234.50", '.', "1234.5", Proof},
		{" $ (12.50)", '.', "-12.5", Proof},
		{"-US$12.50", '.', "-12.5", Proof},
		{"１２．５", '.', "12.5", Proof},
		{"12.50-", '.', "-12.5", Proof},
		{"−.5", '.', "-0.5", Proof},
		{" $-   ", '.', "0", 0},
	} {
		n, evidence, err := Number([]byte(c.text), c.mark)
		got := decimal.NewFromBigInt(n.BigInt(), -18).String()
		if err != nil || got != c.want || evidence != c.evidence {
			t.Errorf("%q: got %s, evidence %d, %v; want %s, evidence %d", c.text, got, evidence, err, c.want,
				c.evidence)
		}
	}
}

func TestNumberRefusals(t *testing.T) {
	for text, want := range map[string]error{
		"1,00": ErrOtherMark, "0,123": ErrOtherMark, "1.234,5": ErrOtherMark, "1.234.567": ErrOtherMark,
		"": errNotNumber, "-": errNotNumber, "oops": errNotNumber, "NaN": errNotNumber, "1.2.3": errNotNumber,
		"--1":   errNotNumber,
		"12 50": errNotNumber, "(1": errNotNumber, "#VALUE!": errNotNumber, "12%": errNotNumber,
		"1e99999": errNotNumber,
		"1e30":    errTooLarge, "12345678901234567": errTooLarge,
	} {
		if _, _, err := Number([]byte(text), '.'); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	}
}

// FuzzNumber holds both paths to an independent decimal library.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{
		"0", "-1.5", "0.1234567890123456785", "9999999999999999.9", "1e-7", "1,000.5", "$(3)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, _, err := Number([]byte(text), '.')
		want, wantErr := decimal.NewFromString(text)
		if err != nil || wantErr != nil {
			return
		}
		if got := decimal.NewFromBigInt(n.BigInt(), -18); !got.Equal(want.Round(18)) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	})
}

// FuzzNumberPaths wants the quick path to give what the general one does, under either mark.
func FuzzNumberPaths(f *testing.F) {
	for _, seed := range []string{"12", "-1.234", "0,123", "1234.567", "1.", "0.9999999999999999995"} {
		f.Add(seed, strings.Contains(seed, ","))
	}
	f.Fuzz(func(t *testing.T, text string, comma bool) {
		mark := map[bool]byte{false: '.', true: ','}[comma]
		quick, shown, ok := plainNumber([]byte(text), mark)
		if general, evidence, err := styledNumber([]byte(text), mark); ok && err == nil &&
			(quick != general || shown != evidence) {
			t.Errorf("%q: %v with evidence %d, but %v with %d", text, quick, shown, general, evidence)
		}
	})
}

func TestDateSpellings(t *testing.T) {
	for _, text := range []string{
		"2022-04-05", "2022-04-05T00:00Z", "2022-04-05T23:30:00-08:00", "2022-04-05 00:00:00",
		"2022-04-05T00:00:00.0000000Z",
		"2022/4/5", "2022年4月5日", "20220405", "04/05/2022", "4/5/22", "4/5/2022 12:00:00 AM", "05.04.2022", "5. 4. 2022",
		"05.04.22 00:00",
		"2022-04-05 00:00:00+00", "05-avr.-22", "05-Apr-22", "5 April 2022", "Apr 5, 2022",
		"Tuesday, April 5, 2022", "44656",
		"2022-04-04T20:00:00-04:00", "2022-04-04 17:00:00-07", "2022-04-05T02:00:00+02:00", "2022-04-05T00:00:00+13:00",
		"２０２２/４/５", " 2022-04-05 ",
	} {
		if day, _, err := Date(text, false); err != nil || day.String() != "2022-04-05" {
			t.Errorf("%q: got %s, %v", text, day, err)
		}
	}
}

func TestDateOrder(t *testing.T) {
	for _, c := range []struct {
		text     string
		dayFirst bool
		evidence Evidence
		err      error
	}{
		{"04/05/2022", false, Ambiguous, nil},
		{"04-05-2022", false, Ambiguous | Unusual, nil},
		{"04/04/2022", false, 0, nil},
		{"04/30/2022", false, Proof, nil},
		{"30/04/2022", true, Proof, nil},
		{"30/04/2022", false, 0, ErrOtherOrder},
		{"04/30/2022", true, 0, ErrOtherOrder},
		{"02/30/2022", false, 0, errNotDate},
		{"2022-13-01", false, 0, errNotDate},
		{"0001-01-01", false, 0, errNotDate},
		{"22/04/05", false, 0, errNotDate},
		{"Total", false, 0, errNotDate},
	} {
		if _, evidence, err := Date(c.text, c.dayFirst); evidence != c.evidence || !errors.Is(err, c.err) {
			t.Errorf("%+v: got evidence %d, %v", c, evidence, err)
		}
	}
}

// FuzzDate checks that whatever is accepted is a real day that reads back the same.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2022-04-05", "4/5/22", "5 Apr 2022", "44656"} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, dayFirst bool) {
		if day, _, err := Date(text, dayFirst); err == nil {
			if again, _, err := Date(day.String(), dayFirst); err != nil || again != day {
				t.Errorf("%q gave %s, which reads back as %s, %v", text, day, again, err)
			}
		}
	})
}

func TestNames(t *testing.T) {
	for heading, want := range map[string][]string{
		"\ufeffMeter Sub-Category ":        {"metersubcategory"},
		"x_SkuMeterId":                     {"xskumeterid"},
		"Ressourcengruppe (ResourceGroup)": {"resourcegroup", "ressourcengruppe"},
		"Start [UTC]":                      {"utc", "start"},
	} {
		if got := Names(heading); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", heading, got, want)
		}
	}
}
