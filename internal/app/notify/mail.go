package notify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/wneessen/go-mail"

	"spend/internal/app/settings"
	"spend/internal/words"
)

// The limits are in bytes. Encoded, a mail stays under the 10 MB that strict servers allow.
const mailLimit, attachmentsLimit = 200_000, 6_000_000

type mailer struct {
	settings.Mail
	getenv func(string) string
}

func (m mailer) channel() Channel {
	return Channel{"mail", func(message Message) bool { return len(message.body()) <= mailLimit }, m.send}
}

func (m mailer) send(ctx context.Context, message Message) error {
	letter, err := m.compose(message)
	if err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(m.Server) // the settings are checked
	number, _ := strconv.Atoi(port)
	options := []mail.Option{mail.WithPort(number), mail.WithTimeout(patience / 2)}
	switch m.Security {
	case "tls":
		options = append(options, mail.WithSSL())
	case "none":
		options = append(options, mail.WithTLSPolicy(mail.NoTLS))
	}
	secret, method, err := m.signIn(ctx)
	if err != nil {
		return err
	}
	if secret != "" {
		options = append(options, mail.WithSMTPAuth(method), mail.WithUsername(cmp.Or(m.Username, m.Sender())),
			mail.WithPassword(secret))
	}
	client, err := mail.NewClient(host, options...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, letter)
	}
	if err == nil || letter.IsDelivered() { // a server may hang up without a goodbye
		return nil
	}
	cause := err.Error()
	if secret != "" {
		cause = strings.ReplaceAll(cause, secret, "REDACTED")
	}
	return fmt.Errorf("%s: check [notify.mail] against the server's settings", clip(cause, 300))
}

// signIn gives the password, or for Microsoft 365 a token. A relay needs neither.
func (m mailer) signIn(ctx context.Context) (secret string, _ mail.SMTPAuthType, err error) {
	variable := cmp.Or(m.PasswordEnv, m.ClientSecretEnv)
	if secret = m.getenv(variable); variable != "" && secret == "" {
		return "", "", errors.New("the environment variable that [notify.mail] names is not set: export it")
	}
	if m.ClientSecretEnv == "" {
		return secret, mail.SMTPAuthAutoDiscover, nil
	}
	credential, err := azidentity.NewClientSecretCredential(m.TenantID, m.ClientID, secret, nil)
	if err != nil {
		return "", "", err
	}
	token, err := credential.GetToken(ctx,
		policy.TokenRequestOptions{Scopes: []string{"https://outlook.office365.com/.default"}})
	if err != nil {
		return "", "", fmt.Errorf("could not sign in to Microsoft 365 (%s)", clip(err.Error(), longestLine))
	}
	return token.Token, mail.SMTPAuthXOAUTH2, nil
}

func (m mailer) compose(message Message) (*mail.Msg, error) {
	letter := mail.NewMsg()
	if err := cmp.Or(letter.From(m.From), letter.To(m.To...)); err != nil {
		return nil, err
	}
	letter.Subject(message.Title)
	body := message.body()
	if m.AttachReports {
		if left := attach(letter, message.Clients); len(left) > 0 {
			body += "\n\nNot attached, as too large or unreadable: " + words.Some(left, 10) + "."
		}
	}
	letter.SetBodyString(mail.TypeTextPlain, body+"\n")
	return letter, nil
}

// attach adds the reports that there is room for, and names the others.
func attach(letter *mail.Msg, clients []Section) (left []string) {
	room := attachmentsLimit
	for _, s := range clients {
		taken := map[string]bool{}
		for _, path := range s.Reports {
			name := s.ID + "-" + filepath.Base(path)
			if taken[name] { // a month has a report for each currency, in a folder of that name
				name = s.ID + "-" + filepath.Base(filepath.Dir(path)) + "-" + filepath.Base(path)
			}
			taken[name] = true
			page, err := os.ReadFile(path)
			if err != nil || len(page) > room || letter.AttachReader(name, bytes.NewReader(page)) != nil {
				left = append(left, name)
				continue
			}
			room -= len(page)
		}
	}
	return left
}
