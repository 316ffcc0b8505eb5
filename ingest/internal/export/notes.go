package export

import (
	"fmt"

	"spend/internal/words"
)

// remark is something about a line that the user should hear of, though the run still loads.
type remark uint8

const (
	blankRow remark = iota // not reported: it holds nothing
	repeatedHeader
	totalRow
	forecastRow
	unreadableTags
	unknownCharge
	otherCloud
	otherCurrency
	unknownCurrency
	longName
	purchaseAmortized
	coveredForFree // reported as Content.Prepaid
	remarkCount
)

var remarkText = [remarkCount]string{
	repeatedHeader:    "skipped %s repeating the header",
	totalRow:          "skipped %s with a total and no date",
	forecastRow:       "skipped %s with a forecast and no cost",
	unreadableTags:    "%s with unreadable tags, counted as untagged",
	unknownCharge:     "%s with an unknown charge type, counted but not as usage",
	otherCloud:        "%s from other clouds, counted with Azure's",
	otherCurrency:     "--currency was not applied to %s naming another currency",
	unknownCurrency:   "%s with a currency that is no ISO code, counted under it as written",
	longName:          "%s with a name of more than 260 characters, which is cut short",
	purchaseAmortized: "left out of amortized cost %s buying a commitment, because the usage that it covers carries that cost",
}

// notes count each remark and keep where it was first made.
type notes [remarkCount]struct {
	lines int
	first place
}

func (n *notes) add(r remark, at place) {
	n[r].lines++
	if n[r].lines == 1 {
		n[r].first = at
	}
}

func (n *notes) sentences() []string {
	var sentences []string
	for r, note := range n {
		if note.lines > 0 && remarkText[r] != "" {
			sentences = append(sentences, fmt.Sprintf(remarkText[r], words.Count(note.lines, "line"))+" (first at "+
				note.first.String()+")")
		}
	}
	return sentences
}
