package notify

import "strings"

// The limits are in bytes of JSON. Teams drops a card above some 28 KB after its own wrapping, and says nothing.
// Slack has refused blocks of 13,200 characters in all.
const teamsLimit, slackLimit = 20_000, 12_000

type object = map[string]any

// teamsCard uses text runs, which unlike text blocks read no Markdown.
func teamsCard(m Message) object {
	var body []object
	add := func(text, weight, spacing string) {
		body = append(body, object{
			"type": "RichTextBlock", "spacing": spacing,
			"inlines": []object{{"type": "TextRun", "text": text, "weight": weight}},
		})
	}
	add(m.Title, "Bolder", "None")
	for _, s := range m.Clients {
		add(s.Name, "Bolder", "Medium")
		for _, line := range s.Lines {
			add("• "+line, "Default", "Small")
		}
	}
	if m.Foot != "" {
		add(m.Foot, "Default", "Medium")
	}
	return object{"type": "message", "attachments": []object{{
		"contentType": "application/vnd.microsoft.card.adaptive",
		"content": object{
			"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.4",
			"msteams": object{"width": "Full"}, "body": body,
		},
	}}}
}

// slackBlocks uses plain text, in which Slack reads no mention or link. It fills each section, since a message has
// at most 50.
func slackBlocks(m Message) object {
	const sectionLimit = 3000
	block := func(kind, text string) object {
		return object{"type": kind, "text": object{"type": "plain_text", "text": text, "emoji": false}}
	}
	blocks, section := []object{block("header", m.Title)}, ""
	for line := range strings.Lines(m.body()) {
		if len(section)+len(line) > sectionLimit {
			blocks, section = append(blocks, block("section", section)), ""
		}
		section += line
	}
	if section != "" {
		blocks = append(blocks, block("section", section))
	}
	return object{"text": m.Title, "blocks": blocks}
}

// body is all but the title.
func (m Message) body() string {
	var paragraphs []string
	for _, s := range m.Clients {
		paragraphs = append(paragraphs, s.Name+"\n• "+strings.Join(s.Lines, "\n• "))
	}
	return strings.TrimSpace(strings.Join(append(paragraphs, m.Foot), "\n\n"))
}
