package inspect

import (
	"regexp"
	"strings"
	"sync"

	"jvm.example/jvm/internal/meta"
)

// Filter selects the methods that a tool looks at. The zero value selects those of the user's classes.
// It is safe for concurrent use.
type Filter struct {
	pattern *regexp.Regexp
	known   sync.Map // from *meta.Method to bool
}

// NewFilter selects the methods of any class that match one of the patterns, or with none those of the user's classes.
// A pattern is a class, or class.method, perhaps with a descriptor. It may leave out the package, and * matches anything.
func NewFilter(patterns ...string) *Filter {
	if len(patterns) == 0 {
		return &Filter{}
	}
	choices := make([]string, len(patterns))
	for i, p := range patterns {
		choices[i] = strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(p, "?")), `\*`, `.*`)
	}
	return &Filter{pattern: regexp.MustCompile(`(?:^|\.)(?:` + strings.Join(choices, "|") + `)$`)}
}

// Selects reports whether the filter lets a method through.
func (f *Filter) Selects(m *meta.Method) bool {
	if f.pattern == nil {
		return IsUsers(m.Class)
	}
	if selected, ok := f.known.Load(m); ok {
		return selected.(bool)
	}
	class := ClassName(m.Class.Name)
	selected := f.pattern.MatchString(class) || f.pattern.MatchString(class+"."+Symbol(m.Name)) || f.pattern.MatchString(MethodName(m))
	f.known.Store(m, selected)
	return selected
}

// IsUsers reports whether a class is neither the JDK's own, nor one that the JDK has generated for a lambda or for reflection.
func IsUsers(c *meta.Class) bool {
	return !c.Loader.Privileged && !c.Loader.Reflective && !c.Hidden && !strings.HasPrefix(c.Module().Location, "jrt:")
}
