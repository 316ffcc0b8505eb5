//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// command is a process to time.
type command struct {
	args []string
	// output is removed before each run, so that every run does the whole work.
	output string
	// check is given what each run printed, off the clock.
	check func(printed string) error
	// looks lets it end with nightly's code for something to look at.
	looks bool
}

// sample is what a run took: seconds on the clock and on the processors, and resident bytes at the peak.
type sample struct{ wall, cpu, peak float64 }

type samples []sample

func (b *bench) once(c command) (sample, error) {
	if err := os.RemoveAll(c.output); err != nil {
		return sample{}, err
	}
	var stdout, stderr bytes.Buffer
	process := exec.CommandContext(b.ctx, c.args[0], c.args[1:]...)
	process.Stdout, process.Stderr = &stdout, &stderr
	process.Env = append(os.Environ(), "AZURE_TOKEN_CREDENTIALS=EnvironmentCredential")
	start := time.Now()
	if err := process.Run(); err != nil && (!c.looks || process.ProcessState.ExitCode() != 4) {
		return sample{}, fmt.Errorf("%s: %w\n%s", strings.Join(c.args, " "), err, &stderr)
	}
	state := process.ProcessState
	s := sample{
		time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(),
		float64(state.SysUsage().(*syscall.Rusage).Maxrss),
	}
	if runtime.GOOS != "darwin" {
		s.peak *= 1024
	}
	if c.check != nil {
		if err := c.check(stdout.String()); err != nil {
			return s, fmt.Errorf("%s: %w", strings.Join(c.args, " "), err)
		}
	}
	return s, nil
}

// inTurn runs the commands one after another, again and again, so that a busy minute slows them all alike.
// A first round warms the file cache and does not count.
func (b *bench) inTurn(commands ...command) ([]samples, error) {
	taken := make([]samples, len(commands))
	for round := range b.repeats + 1 {
		for i, c := range commands {
			s, err := b.once(c)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				taken[i] = append(taken[i], s)
			}
		}
	}
	return taken, nil
}

func wall(s sample) float64 { return s.wall }
func cpu(s sample) float64  { return s.cpu }

func (s samples) median(of func(sample) float64) float64 {
	var values []float64
	for _, one := range s {
		values = append(values, of(one))
	}
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

func (s samples) peak() (highest float64) {
	for _, one := range s {
		highest = max(highest, one.peak)
	}
	return highest
}

func printHeader() {
	printCells("Work", "Time", "CPU", "Peak", "Beside", "Its time", "Its peak", "Ratio", "Goal")
	printCells("---", "--:", "--:", "--:", "---", "--:", "--:", "--:", "--:")
}

func printCells(cells ...string) { fmt.Fprintf(os.Stdout, "| %s |\n", strings.Join(cells, " | ")) }

// printAlone prints a measurement that has nothing beside it.
func printAlone(work string, ours samples) {
	printCells(work, seconds(ours.median(wall)), seconds(ours.median(cpu)), megabytes(ours.peak()), "", "", "", "", "")
}

// printBeside prints the ratio of two medians. A goal of 0 is none.
func printBeside(work string, ours samples, beside string, theirs samples, of func(sample) float64, goal float64) {
	ratio := ours.median(of) / theirs.median(of)
	printCells(work, seconds(ours.median(wall)), seconds(ours.median(cpu)), megabytes(ours.peak()),
		beside, seconds(theirs.median(of)), megabytes(theirs.peak()), fmt.Sprintf("%.3g", ratio), verdict(ratio, goal))
}

// printPeak prints the most memory that any of some commands took.
func printPeak(work string, goal float64, commands ...samples) {
	peak, missed := slices.Concat(commands...).peak(), ""
	if peak > goal {
		missed = ", missed"
	}
	printCells(work, "", "", megabytes(peak), "", "", "", "", megabytes(goal)+missed)
}

func verdict(ratio, goal float64) string {
	switch {
	case goal == 0:
		return ""
	case ratio > goal:
		return fmt.Sprint(goal, ", missed")
	}
	return fmt.Sprint(goal)
}

func seconds(s float64) string       { return fmt.Sprintf("%.2f s", s) }
func megabytes(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }
