package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/course/handin"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/texttable"
)

func newGradeCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grade FOLDER|FILE...",
		Short: "Grade the attempts that students have handed in",
		Long: `Plays every attempt in the files that students made with 'exercise --hand-in',
and prints a row for each file. A file that is wrong spoils only its own row, and
neither that nor a miss changes the exit status.`,
		Example: `  kafkasim grade ./handed-in
  kafkasim grade ./handed-in --course ./my-course --format csv`,
		Args: func(cmd *cobra.Command, args []string) error { return needs("FOLDER")(cmd, args[:min(len(args), 1)]) },
	}
	format := formatFlag(cmd, "text", "csv")
	folder := cmd.Flags().String("course", "", "use the exercises in this `FOLDER` instead of the built-in ones")
	_ = cmd.MarkFlagDirname("course")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := e.openCourse(*folder)
		if err != nil {
			return err
		}
		grader, err := handin.NewGrader(c, e.own)
		if err != nil {
			return err
		}
		var sheets []*handin.Sheet
		for _, arg := range args {
			found, err := handin.Find(arg)
			if err != nil {
				return err
			}
			sheets = append(sheets, found...)
		}

		bar := e.newProgress()
		grader.Grade(cmd.Context(), sheets, func(done int) {
			bar.show(float64(done)/float64(len(sheets)), fmt.Sprintf("%d of %d files", done, len(sheets)))
		})
		bar.clear()
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if *format == "csv" {
			return texttable.WriteCSV(e.stdout, gradeRecords(grader.Names, sheets))
		}
		e.writeGrades(grader.Names, sheets)
		return nil
	}
	return cmd
}

// gradeRecords has the same columns whatever was handed in.
func gradeRecords(exercises []string, sheets []*handin.Sheet) [][]string {
	records := [][]string{slices.Concat([]string{"student", "file", "passed"}, exercises, []string{"problems"})}
	for _, sheet := range sheets {
		record := []string{sheet.Student, sheet.Path, strconv.Itoa(sheet.Passed())}
		for _, mark := range sheet.Marks {
			record = append(record, string(mark))
		}
		records = append(records, append(record, strings.Join(sheet.Problems, " | ")))
	}
	return records
}

// writeGrades leaves out the exercises that nobody tried. It numbers the rest
// if their names would make the table too wide.
func (e *env) writeGrades(exercises []string, sheets []*handin.Sheet) {
	const roomForNames = 56
	var tried []int
	var names []string
	for i, name := range exercises {
		if slices.ContainsFunc(sheets, func(s *handin.Sheet) bool { return s.Marks[i] != handin.NotTried }) {
			tried = append(tried, i)
			names = append(names, name)
		}
	}
	var key []string
	if len(strings.Join(names, "  ")) > roomForNames {
		for column, i := range tried {
			names[column] = strconv.Itoa(i + 1)
			key = append(key, names[column]+"="+exercises[i])
		}
	}

	rows := [][]string{append([]string{"student", "passed"}, names...)}
	var problems []string
	for _, sheet := range sheets {
		row := []string{sheet.Student, fmt.Sprintf("%d of %d", sheet.Passed(), len(exercises))}
		for _, i := range tried {
			row = append(row, cmp.Or(string(sheet.Marks[i]), "-"))
		}
		if len(sheet.Problems) > 0 {
			row = append(row, "see below")
		}
		rows = append(rows, row)
		problems = append(problems, sheet.Problems...)
	}
	fmt.Fprint(e.stdout, texttable.Format(rows, 1))
	if len(key) > 0 {
		fmt.Fprintln(e.stdout)
		e.paragraph("", strings.Join(key, " "))
	}
	if len(problems) > 0 {
		fmt.Fprintln(e.stdout)
	}
	for _, problem := range problems {
		fmt.Fprintln(e.stdout, safetext.Clean(problem))
	}
}
