// What go/ast and go/types find in each file named on standard input. See ../oracle.py for the fields.
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
)

type findings map[string][]any

func (found findings) add(key string, value any) { found[key] = append(found[key], value) }

var positions = token.NewFileSet()
var word = regexp.MustCompile(`\w+`)

func main() {
	packages := map[string][]*ast.File{}
	folders := map[string][]string{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		file, _ := parser.ParseFile(positions, lines.Text(), nil, 0)
		folder := path.Dir(lines.Text())
		packages[folder+" "+file.Name.Name] = append(packages[folder+" "+file.Name.Name], file)
		if !strings.HasSuffix(lines.Text(), "_test.go") {
			folders[folder] = append(folders[folder], lines.Text())
		}
	}
	module := ""
	if text, err := os.ReadFile("go.mod"); err == nil {
		module = regexp.MustCompile(`(?m)^module\s+(\S+)`).FindStringSubmatch(string(text))[1]
	}
	// Only the standard library's types are known; errors about the rest are expected.
	checker := types.Config{Error: func(error) {}, Importer: importer.ForCompiler(positions, "gc", nil)}
	for name, files := range packages {
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		checker.Check(name, positions, files, info)
		for _, file := range files {
			found := findings{}
			for _, each := range file.Imports {
				imported, _ := strconv.Unquote(each.Path.Value)
				found.add("imports", imported)
				for _, part := range word.FindAllString(imported, -1) {
					found.add("words", part)
				}
				if rest, own := strings.CutPrefix(imported+"/", module+"/"); own {
					for _, target := range folders[path.Clean(rest)] {
						found.add("files", target)
					}
				}
			}
			definitions(file, found)
			references(file, files, info, found)
			row := map[string]any{"path": positions.File(file.Pos()).Name()}
			for key, values := range found {
				row[key] = values
			}
			json.NewEncoder(os.Stdout).Encode(row)
		}
	}
}

func typeName(node ast.Expr) string {
	name, _, _ := strings.Cut(strings.Trim(types.ExprString(node), "*()"), "[")
	return name
}

func definitions(file *ast.File, found findings) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			name := function.Name.Name
			if function.Recv != nil {
				name = typeName(function.Recv.List[0].Type) + "." + name
			}
			found.add("defines", name)
			for _, field := range function.Type.Params.List {
				for _, each := range field.Names {
					found.add("has_parameter", []string{name, each.Name})
				}
			}
			if results := function.Type.Results; results.NumFields() == 1 {
				found.add("returns", []string{name, types.ExprString(results.List[0].Type)})
			}
			continue
		}
		group := declaration.(*ast.GenDecl)
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				for at, each := range spec.Names {
					found.add("defines", each.Name)
					if at < len(spec.Values) && group.Tok == token.CONST {
						if literal, ok := spec.Values[at].(*ast.BasicLit); ok {
							found.add("has_value", []string{each.Name, literal.Value})
						}
					}
				}
			case *ast.TypeSpec:
				found.add("defines", spec.Name.Name)
				members := &ast.FieldList{}
				switch shape := spec.Type.(type) {
				case *ast.StructType:
					members = shape.Fields
				case *ast.InterfaceType:
					members = shape.Methods
				}
				for _, field := range members.List {
					if field.Names == nil {
						found.add("inherits", []string{spec.Name.Name, typeName(field.Type)})
					}
					for _, each := range field.Names {
						found.add("defines", spec.Name.Name+"."+each.Name)
					}
				}
			}
		}
	}
}

func references(file *ast.File, siblings []*ast.File, info *types.Info, found findings) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			found.add("declared", node.Name.Name)
		case *ast.Ident:
			found.add("words", node.Name)
			if node.Obj != nil && node.Obj.Pos() == node.Pos() {
				found.add("declared", node.Name)
			}
			if used := info.Uses[node]; used != nil && used.Pkg() != nil {
				if _, isPackage := used.(*types.PkgName); !isPackage && strings.Contains(used.Pkg().Path(), " ") {
					found.add("files", positions.File(used.Pos()).Name())
					// Files for different builds may each define it.
					for _, other := range siblings {
						if used.Parent() == used.Pkg().Scope() && other.Scope.Lookup(node.Name) != nil {
							found.add("files", positions.File(other.Pos()).Name())
						}
					}
				}
			}
		case *ast.CallExpr:
			callee := ast.Unparen(node.Fun)
			if generic, ok := callee.(*ast.IndexExpr); ok {
				callee = generic.X
			}
			last, _ := callee.(*ast.Ident)
			if selector, ok := callee.(*ast.SelectorExpr); ok {
				last = selector.Sel
				if head, ok := selector.X.(*ast.Ident); ok {
					if imported, ok := info.Uses[head].(*types.PkgName); ok {
						found.add("uses", imported.Imported().Path())
						found.add("calls", imported.Imported().Name()+"."+last.Name)
					}
				}
			}
			if last == nil {
				break
			}
			found.add("called", last.Name)
			if function, ok := info.Uses[last].(*types.Func); ok {
				if receiver := function.Type().(*types.Signature).Recv(); receiver == nil {
					found.add("calls", last.Name)
				} else if name := word.FindAllString(receiver.Type().String(), -1); !strings.ContainsAny(receiver.Type().String(), "[{") {
					found.add("calls", name[len(name)-1]+"."+last.Name)
				}
			}
		}
		return true
	})
}
