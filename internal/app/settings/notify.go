package settings

import (
	"errors"
	"fmt"
	"net"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Notify is the [notify] table: where nightly sends its findings.
type Notify struct {
	// Teams and Slack name the environment variables that hold their webhooks' URLs.
	Teams string `toml:"teams"`
	Slack string `toml:"slack"`
	Mail  *Mail  `toml:"mail"`
}

// Mail is the [notify.mail] table.
type Mail struct {
	// Server is HOST:PORT, and Security starttls, tls or none.
	Server   string   `toml:"server"`
	Security string   `toml:"security"`
	From     string   `toml:"from"`
	To       []string `toml:"to"`
	// Username defaults to the sender's address.
	Username    string `toml:"username"`
	PasswordEnv string `toml:"password_env"`
	// These three sign in to Microsoft 365 as an application.
	TenantID        string `toml:"tenant_id"`
	ClientID        string `toml:"client_id"`
	ClientSecretEnv string `toml:"client_secret_env"`
	AttachReports   bool   `toml:"attach_reports"`
}

// Sender is the bare address in From, or empty if that is none.
func (m Mail) Sender() string { return address(m.From) }

func address(text string) string {
	if parsed, err := mail.ParseAddress(text); err == nil {
		return parsed.Address
	}
	return ""
}

// check returns what is wrong, and the setting at fault.
func (n Notify) check() (key string, err error) {
	variables := [][2]string{{"teams", n.Teams}, {"slack", n.Slack}}
	if n.Mail != nil {
		variables = append(variables, [2]string{"password_env", n.Mail.PasswordEnv},
			[2]string{"client_secret_env", n.Mail.ClientSecretEnv})
	}
	for _, v := range variables {
		if !variableName.MatchString(v[1]) {
			return v[0], fmt.Errorf("%s takes the name of an environment variable, and never the secret itself", v[0])
		}
	}
	if n.Mail == nil {
		return "", nil
	}
	return n.Mail.check()
}

func (m Mail) check() (key string, err error) {
	host, port, _ := net.SplitHostPort(m.Server)
	number, _ := strconv.Atoi(port)
	switch {
	case host == "" || number < 1 || number > 65535:
		return "server", errors.New(`mail needs a server and its port, such as server = "smtp.office365.com:587"`)
	case !slices.Contains([]string{"", "starttls", "tls", "none"}, m.Security):
		return "security", errors.New("security is starttls, tls or none")
	case m.Sender() == "":
		return "from", errors.New(`mail needs a sender, such as from = "spend@example.com"`)
	case len(m.To) == 0 || slices.ContainsFunc(m.To, func(to string) bool { return address(to) == "" }):
		return "to", errors.New(`mail needs a list of addresses, such as to = ["a@example.com", "b@example.com"]`)
	case m.PasswordEnv != "" && m.ClientSecretEnv != "":
		return "password_env", errors.New("choose one of password_env and client_secret_env")
	case m.Security == "none" && m.PasswordEnv+m.ClientSecretEnv != "":
		return "security", errors.New("signing in needs starttls or tls, or the secret would travel in the clear")
	case m.ClientSecretEnv != "" && (m.TenantID == "" || m.ClientID == ""):
		return "client_secret_env", errors.New("client_secret_env needs tenant_id and client_id")
	}
	return "", nil
}

var notifyTable = regexp.MustCompile(`^\[?\s*notify\b`)

// lineOfNotify finds a setting of [notify], or else the table.
func lineOfNotify(text []byte, key string) (found int) {
	for i, line := range strings.Split(string(text), "\n") {
		name, _, _ := strings.Cut(line, "=")
		switch name = strings.TrimSpace(name); {
		case notifyTable.MatchString(name):
			found = i + 1
		case found > 0 && name == key:
			return i + 1
		}
	}
	return max(found, 1)
}
