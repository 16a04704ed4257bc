package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

func newLessonsCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lessons [FOLDER]",
		Short: "List the lessons and incidents",
		Long: `Lists the built-in lessons and incidents by chapter, or those in a folder of
your own. An x marks those that you have finished.`,
		Example: `  kafkasim lessons
  kafkasim lessons --format jsonl
  kafkasim lessons ./my-course`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	format := formatFlag(cmd, "text", "jsonl")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return e.listCourse(args, *format, "Take one with: kafkasim play NAME\nList the exercises with: kafkasim exercise",
			func(item course.Item) bool { return item.Kind != course.Exercise })
	}
	return cmd
}

// listCourse lists some items of the built-in course, or of the folder in args.
func (e *env) listCourse(args []string, format, footer string, include func(course.Item) bool) error {
	var folder string
	if len(args) > 0 {
		folder = args[0]
	}
	c, err := e.openCourse(folder)
	if err != nil {
		return err
	}
	progress := progressIn(c)
	var chapters []course.Chapter
	for _, chapter := range c.Chapters {
		chapter.Items = slices.DeleteFunc(chapter.Items, func(i course.Item) bool { return !include(i) })
		if len(chapter.Items) > 0 {
			chapters = append(chapters, chapter)
		}
	}
	if format == "jsonl" {
		err = e.writeItemsAsJSON(chapters, progress)
	} else {
		e.writeChapters(chapters, progress)
		fmt.Fprintln(e.stdout, footer)
		if notice := progress.Notice(); notice != "" {
			e.report(notice)
		}
	}
	for _, problem := range c.Problems {
		e.report(problem.Error())
		err = exitStatus(2)
	}
	return err
}

// openCourse reads a folder, or the built-in course if none is named.
func (e *env) openCourse(folder string) (*course.Course, error) {
	if folder == "" {
		return course.Builtin(e.catalog, e.request(nil).Options()), nil
	}
	return course.Open(folder, e.request(nil).Options())
}

// progressIn opens the learner's progress for a course. Nil is the built-in one.
func progressIn(c *course.Course) *course.Progress {
	progress := course.OpenProgress(course.ProgressPath())
	if c != nil {
		progress.Follow(c)
	}
	return progress
}

// argumentFor is what other commands take for an item.
func argumentFor(item course.Item) string { return cmp.Or(item.Path, item.Name) }

func (e *env) writeChapters(chapters []course.Chapter, progress *course.Progress) {
	width := 0
	for _, chapter := range chapters {
		for _, item := range chapter.Items {
			width = max(width, ansi.StringWidth(safetext.Clean(argumentFor(item))))
		}
	}
	for _, chapter := range chapters {
		fmt.Fprintln(e.stdout, safetext.Clean(chapter.Title))
		for _, item := range chapter.Items {
			name := safetext.Clean(argumentFor(item))
			mark := " "
			if progress.Of(item.ID).Done {
				mark = "x"
			}
			fmt.Fprintf(e.stdout, "%s %s%*s  %s\n", mark, name, width-ansi.StringWidth(name), "", safetext.Clean(item.Title()))
		}
		fmt.Fprintln(e.stdout)
	}
}

func (e *env) writeItemsAsJSON(chapters []course.Chapter, progress *course.Progress) error {
	type line struct {
		Name    string      `json:"name"`
		Title   string      `json:"title"`
		Chapter string      `json:"chapter"`
		Kind    course.Kind `json:"kind"`
		About   string      `json:"about"`
		Done    bool        `json:"done"`
	}
	out := json.NewEncoder(e.stdout)
	for _, chapter := range chapters {
		for _, item := range chapter.Items {
			if err := out.Encode(line{argumentFor(item), item.Title(), chapter.Title, item.Kind, item.Scenario.About, progress.Of(item.ID).Done}); err != nil {
				return err
			}
		}
	}
	return nil
}
