package report

import (
	"fmt"
	"slices"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/words"
)

// mostEvents bounds the events that a page tells. JSON has all.
const mostEvents = 15

// happened tells the events, and closes with what they leave of the change.
func happened(m analyze.Movers) []Block {
	if len(m.Events) == 0 {
		return []Block{Paragraph("No event stands out from the usual ups and downs.")}
	}
	return []Block{Title("What happened"), Events(m, mostEvents), Paragraph(Rest(m, mostEvents))}
}

// Events tells the largest so many events, each with its pipelines and its owner's note.
func Events(m analyze.Movers, most int) (items Items) {
	for _, e := range m.Events[:min(len(m.Events), most)] {
		item := Item{Lead: e.Text}
		if len(e.Pipelines) > 0 {
			item.Details = append(item.Details, pipelinesBehind(e.Pipelines, e.MorePipelines, m.Currency))
		}
		item.Details = append(item.Details, knownAs(e.Note)...)
		items = append(items, item)
	}
	return items
}

func knownAs(note *string) []string {
	if note == nil {
		return nil
	}
	return []string{"Known: " + *note}
}

// Rest says what the change holds beyond the largest so many events.
func Rest(m analyze.Movers, told int) string {
	text := ""
	if len(m.Events) > told {
		var others bill.Money
		for _, e := range m.Events[told:] {
			others = others.Add(e.Change)
		}
		text = fmt.Sprintf("Left out: %s, together %s. ", words.Count(len(m.Events)-told, "smaller event"),
			Signed(m.Currency.Format(others)))
	}
	rest := m.Remainder()
	if rest.IsZero() {
		return text + "That is the whole change."
	}
	causes := []string{"changes too small or irregular to tell apart"}
	if len(m.Doubts) > 0 {
		causes = slices.Insert(causes, 0, "gaps in the data")
	}
	if m.Period.Len() != m.Before.Len() {
		causes = slices.Insert(causes, 0,
			fmt.Sprintf("%s against %d", words.Count(m.Period.Len(), "day"), m.Before.Len()))
	} else if m.Total.Effects.Calendar.Float()/rest.Float() >= 1.0/3 {
		causes = slices.Insert(causes, 0, "another mix of working days and weekends")
	}
	return text + fmt.Sprintf("The rest of the change, %s, is %s.", Signed(m.Currency.Format(rest)), words.And(causes))
}
