package settings

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"spend/internal/testkit"
)

const contoso = "[clients.contoso]\nname = \"Contoso Ltd\"\nsources = [\"exports\", \"az://costs/daily\"]\n"

func read(t *testing.T, dir, text string) (Settings, error) {
	t.Helper()
	return Read(testkit.WriteFile(t, filepath.Join(dir, FileName), []byte(text)))
}

func TestPathsStartFromTheFileAndAmountsAreExact(t *testing.T) {
	dir := t.TempDir()
	s, err := read(t, dir, contoso+"budget = 90_071_992_547_409.93\n[clients.contoso.invoices]\n2022-04 = 10.10\n")
	if err != nil {
		t.Fatal(err)
	}
	c, err := s.Client("CONTOSO")
	got := []string{
		c.Store, c.Reports, c.Sources[0], c.Sources[1], c.Budget.String(), c.Invoice(testkit.Month("2022-04")).String(),
	}
	want := []string{
		filepath.Join(dir, "stores", "contoso"), filepath.Join(dir, "reports", "contoso"),
		filepath.Join(dir, "exports"), "az://costs/daily", "90071992547409.93", "10.1",
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestAFileSavedOnWindowsReadsTheSame(t *testing.T) {
	dir := t.TempDir()
	want, _ := read(t, dir, contoso)
	crlf := strings.ReplaceAll(contoso, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, text := range []string{"\uFEFF" + crlf, wide} {
		if got, err := read(t, dir, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v and %v", text, got, err)
		}
	}
}

func TestABadSettingIsRefusedWithItsLineAndWithoutItsSecret(t *testing.T) {
	const secret = "c2VjcmV0+c2VjcmV0=="
	for text, want := range map[string]string{
		contoso +
			"budgte = 5": `:4: there is no setting "budgte": did you mean budget?`,
		contoso +
			"[clients.contoso.files]\ncurency = 'EUR'": `:5: there is no setting "curency": did you mean currency?`,
		contoso + "[notify]\nslack = 'https://example.com/" + secret + "'": ":5: slack takes the name",
		contoso + "[notify.mail]\npassword = '" + secret + "'":             ":5: settings never hold secrets",
		contoso + "[notify.mail]\nserver = 'smtp.example.com'":             ":5: mail needs a server and its port",
		contoso +
			"arm_endpoint = 'http://example.com'": ":4: client contoso: the endpoint is an https URL",
		"[client.a]\nsources = ['x']":  `:1: there is no setting "client"`,
		contoso + "currency = 'euros'": ":4: ",
		contoso +
			"budget = -5": ":4: client contoso: budget must be above zero",
		contoso + "floor = -5":             ":4: client contoso: floor",
		contoso + "stale_after_days = -1":  ":4: client contoso: stale_after_days",
		contoso + "sas = '" + secret + "'": ":4: settings never hold secrets",
		contoso + "sas_env = '" + secret +
			"'": ":4: client contoso: sas_env takes the name",
		"[clients.a]\nsources = ['https://h/c?sig=" + secret + "']":   ":2: client a: settings never hold secrets",
		"[clients.a]\nsources = 'x'":                                  ":2: sources has the wrong kind of value",
		"[clients.a]\nsources = [\"C:\\exports\\x\"]":                 "write a Windows path in single quotes",
		"[clients.a]\nname = 'A'":                                     ":1: client a: it needs sources",
		"[clients.'../a']\nsources = ['x']":                           "an ID names folders",
		contoso + "[clients.Contoso]\nsources = ['x']":                "give each client folders of its own",
		contoso + "[clients.z]\nsources = ['x']\nreports = 'reports'": "give each client folders of its own",
		"": "has no clients",
	} {
		if _, err := read(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), secret) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
