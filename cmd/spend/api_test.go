package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// apiFile lists what another module's Go code may rely on. -update only ever adds to it.
const apiFile = "testdata/api.txt"

func TestGoAPI(t *testing.T) {
	t.Parallel()
	listing := api{seen: map[*types.TypeName]bool{}}
	for _, pkg := range importable(t) {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				listing.declare(object)
			}
		}
	}
	keepsPromises(t, apiFile, listing.lines)
}

// importable loads the packages that another module can import, from what the compiler has already built.
func importable(t *testing.T) (all []*types.Package) {
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}",
		"spend/analyze/...", "spend/ingest/...", "spend/queries/...", "spend/report/...")
	listed, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(listed)) {
		parts := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if parts[0] == "main" || strings.Contains(parts[1], "/internal") {
			continue
		}
		open := func(string) (io.ReadCloser, error) { return os.Open(parts[2]) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(parts[1])
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, pkg)
	}
	return all
}

// api lists declarations, and the fields and methods of every type of ours that they lead to. A caller can use an
// internal type but not name it, so it is listed without its package, and may move.
type api struct {
	lines []string
	seen  map[*types.TypeName]bool
}

var (
	internalPackage = regexp.MustCompile(`spend/(\w+/)*internal/(\w+/)*\w+\.`)
	// forwarded is a package whose types are aliases of internal ones.
	forwarded = strings.NewReplacer("spend/internal/analysis/advice.", "spend/analyze/platform/advice.")
)

func (a *api) add(format string, args ...any) {
	line := forwarded.Replace(fmt.Sprintf(format, args...))
	a.lines = append(a.lines, internalPackage.ReplaceAllString(line, "internal."))
}

func (a *api) declare(object types.Object) {
	name := object.Pkg().Path() + "." + object.Name()
	switch o := object.(type) {
	case *types.Const:
		a.add("const %s %s = %s", name, o.Type(), o.Val())
	case *types.Var:
		a.add("var %s %s", name, o.Type())
	case *types.Func:
		a.add("func %s%s", name, signature(o))
	case *types.TypeName:
		a.add("type %s", name)
	}
	a.follow(object.Type())
}

// signature leaves out the parameters' names, on which no caller depends.
func signature(f *types.Func) string {
	spell := func(tuple *types.Tuple) string {
		var all []string
		for v := range tuple.Variables() {
			all = append(all, v.Type().String())
		}
		return "(" + strings.Join(all, ", ") + ")"
	}
	s := f.Signature()
	if s.Variadic() {
		return spell(s.Params()) + "... " + spell(s.Results())
	}
	return spell(s.Params()) + " " + spell(s.Results())
}

func (a *api) follow(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			a.follow(argument)
		}
		if o := t.Obj(); o.Pkg() != nil && strings.HasPrefix(o.Pkg().Path(), "spend/") && !a.seen[o] {
			a.seen[o] = true
			a.members(t)
		}
	case *types.Signature:
		a.follow(t.Params())
		a.follow(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			a.follow(v.Type())
		}
	case *types.Map:
		a.follow(t.Key())
		a.follow(t.Elem())
	case interface{ Elem() types.Type }:
		a.follow(t.Elem())
	}
}

func (a *api) members(t *types.Named) {
	switch under := t.Underlying().(type) {
	case *types.Struct:
		for field := range under.Fields() {
			if field.Exported() {
				a.add("field %s.%s %s", t, field.Name(), field.Type())
			}
			if field.Exported() || field.Embedded() {
				a.follow(field.Type())
			}
		}
	case *types.Interface:
		// One line for all its methods: a new one would break whoever implements it.
		var methods []string
		for method := range under.Methods() {
			methods = append(methods, method.Name()+signature(method))
			a.follow(method.Type())
		}
		a.add("interface %s {%s}", t, strings.Join(methods, "; "))
	default:
		a.add("underlying %s %s", t, under)
		a.follow(under)
	}
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		method := selection.Obj().(*types.Func)
		if method.Exported() && strings.HasPrefix(method.Pkg().Path(), "spend/") {
			a.add("method %s.%s%s", t, method.Name(), signature(method))
			a.follow(method.Type())
		}
	}
}
