package narration

import (
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// Lines draws the current cue.
func (n *Narrator) Lines(width int) []paint.Line {
	if n.current < 0 {
		return nil
	}
	ask, answer, isAsk := n.ask(n.current)
	switch {
	case !isAsk:
		var lines []paint.Line
		for i := range n.current {
			if ask, answer, _ := n.ask(i); answer >= 0 && n.revealedAt(i) == n.current {
				lines = verdict(ask, answer, width)
			}
		}
		return append(lines, paint.Paragraphs(paint.Plain, n.Saying().Text, width)...)
	case answer >= 0 && n.revealedAt(n.current) != n.current:
		return paint.Text(paint.Plain, "Now watch. You chose: ").Add(paint.Bold, ask.Choices[answer]).Wrap(width)
	case answer >= 0:
		return verdict(ask, answer, width)
	case !n.waiting:
		return nil
	}
	lines := paint.Paragraphs(paint.Bold, ask.Question, width)
	labels := n.Labels()
	for i, choice := range ask.Choices {
		for j, l := range paint.Hang(paint.Text(paint.Accent|paint.Bold, labels[i]+") "), paint.Text(paint.Plain, choice), width-2) {
			lines = append(lines, dialog.Row(l, i == n.choice && j == 0, width))
		}
	}
	return lines
}

// revealedAt returns the cue that gives a question's verdict. A question that
// does not explain itself is a prediction: the run shows the answer, and the
// verdict waits for the next narration that pauses.
func (n *Narrator) revealedAt(question int) int {
	if ask, _, _ := n.ask(question); ask.Because != "" {
		return question
	}
	for i := question + 1; i < len(n.cues); i++ {
		say, isSay := n.cues[i].Action.(spec.Say)
		if !isSay {
			break
		}
		if say.Pause {
			return i
		}
	}
	return question
}

func verdict(ask spec.Ask, answer, width int) []paint.Line {
	l := paint.Text(paint.Good|paint.Bold, "√ Right: ")
	if answer != ask.Answer {
		l = paint.Text(paint.Bad|paint.Bold, "× Not quite. ").Add(paint.Plain, "The answer: ")
	}
	lines := l.Add(paint.Bold, ask.Choices[ask.Answer]).Wrap(width)
	if ask.Because != "" {
		lines = append(lines, paint.Paragraphs(paint.Plain, ask.Because, width)...)
	}
	return lines
}
