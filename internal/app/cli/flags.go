package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"spend/internal/bill"
	"spend/internal/words"
)

// flag adds a flag that is parsed as it is read. It may be given once, since a first value would be ignored.
func flag[T any](flags *pflag.FlagSet, into *T, name, help string, parse func(string) (T, error)) {
	var first *string
	flags.Func(name, help, func(text string) (err error) {
		if first != nil && *first != text {
			return errors.New("it is given twice: keep one")
		}
		first = &text
		*into, err = parse(text)
		return err
	})
}

// flagError words pflag's errors as the program's own.
func flagError(cmd *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usage("--%s: %w", bad.GetFlag().Name, bad.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		if unknown.GetSpecifiedName() == "engine" && cmd.Flags().Lookup("store") != nil {
			return usage(
				"%s needs a local store, and cannot run on a cluster: leave out --engine, on the machine that holds the store",
				cmd.CommandPath())
		}
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near := words.Nearest(unknown.GetSpecifiedName(), names); near != "" {
			return usage("%s has no flag --%s: did you mean --%s?", cmd.CommandPath(), unknown.GetSpecifiedName(), near)
		}
		return usage("%s has no flag --%s", cmd.CommandPath(), unknown.GetSpecifiedName())
	}
	return err
}

// exclusive refuses more than one of the named flags.
func exclusive(cmd *cobra.Command, names ...string) error {
	given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !cmd.Flags().Changed(name) })
	if len(given) > 1 {
		return usage("--%s and --%s do not go together: keep one", given[0], given[1])
	}
	return nil
}

// needs refuses a flag that means nothing without another.
func needs(cmd *cobra.Command, name, other string) error {
	if cmd.Flags().Changed(name) && !cmd.Flags().Changed(other) {
		return usage("--%s needs --%s", name, other)
	}
	return nil
}

// arguments checks the number of a command's arguments. most is -1 for any number.
func arguments(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usage("%s needs %s", cmd.CommandPath(), what)
		case most >= 0 && len(args) > most:
			return usage("%q is one argument too many: %s takes %s", args[most], cmd.CommandPath(), what)
		}
		return nil
	}
}

var onlyFlags = arguments(0, 0, "only flags")

func choice[T any](values map[string]T) func(string) (T, error) {
	return func(text string) (T, error) {
		value, known := values[strings.ToLower(text)]
		if !known {
			return value, fmt.Errorf("%q is not one of %s", text, words.And(slices.Sorted(maps.Keys(values))))
		}
		return value, nil
	}
}

func atLeast(least int) func(string) (int, error) {
	const most = 1_000_000_000
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number of %d or more", text, least)
		}
		return n, nil
	}
}

func duration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a length of time: write it as 90s, 20m or 2h", text)
	}
	return d, nil
}

func notEmpty(text string) (string, error) {
	if text == "" {
		return "", errors.New("it is empty: give it a value, or leave it out")
	}
	return text, nil
}

func percentage(text string) (decimal.Decimal, error) {
	value, err := bill.ParseMoney(strings.TrimSuffix(text, "%"))
	if err != nil || value.Sign() < 0 {
		return decimal.Zero, fmt.Errorf("%q is not a percentage: write it as 5 or 0.5", text)
	}
	return value.Decimal(), nil
}

// amount reads money that may be absent, and is never negative.
func amount(text string) (*bill.Money, error) {
	value, err := bill.ParseMoney(text)
	if err == nil && value.Sign() < 0 {
		err = fmt.Errorf("%q is below zero", text)
	}
	return &value, err
}

func limitFlag(cmd *cobra.Command, into *int, fallback int) {
	*into = fallback
	flag(cmd.Flags(), into, "limit", fmt.Sprintf("show `N` rows; 0 shows all (default %d)", fallback), atLeast(0))
}

func byFlag(cmd *cobra.Command, into *[]bill.Dimension) {
	cmd.Flags().Func("by", "group by `DIM,...` (default meter)", func(text string) error {
		for name := range strings.SplitSeq(text, ",") {
			d, err := bill.ParseDimension(name)
			if err != nil {
				return err
			}
			if !slices.Contains(*into, d) {
				*into = append(*into, d)
			}
		}
		return nil
	})
	complete(cmd, "by", bill.Dimensions()...)
}
