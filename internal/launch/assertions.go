package launch

import "strings"

// Assertions hold the options -ea, -da, -esa and -dsa.
type Assertions struct {
	User, System bool // the defaults for classes with a loader and for boot classes

	// Classes and Packages are in the order given, and a later rule beats an
	// earlier one. The unnamed package is "".
	Classes, Packages []AssertionRule
}

// An AssertionRule turns assertions on or off in a class, or in a package and
// those below it.
type AssertionRule struct {
	Name    string // with dots
	Enabled bool
}

// Enabled reports whether assertions are on in a class, named with dots or slashes.
func (a *Assertions) Enabled(class string, system bool) bool {
	if len(a.Classes)+len(a.Packages) > 0 {
		name := strings.ReplaceAll(class, "/", ".")
		if enabled, ok := lastRule(a.Classes, name); ok {
			return enabled
		}
		for inner := true; inner; inner = strings.Contains(name, ".") {
			name = name[:max(strings.LastIndexByte(name, '.'), 0)]
			if enabled, ok := lastRule(a.Packages, name); ok {
				return enabled
			}
		}
	}
	if system {
		return a.System
	}
	return a.User
}

func lastRule(rules []AssertionRule, name string) (enabled, found bool) {
	for _, rule := range rules {
		if rule.Name == name {
			enabled, found = rule.Enabled, true
		}
	}
	return enabled, found
}

// apply takes an option, and reports whether it was about assertions.
func (a *Assertions) apply(option string) bool {
	name, scope, scoped := strings.Cut(option, ":")
	enabled := strings.HasPrefix(name, "-e")
	switch name {
	case "-esa", "-enablesystemassertions", "-dsa", "-disablesystemassertions":
		if !scoped {
			a.System = enabled
		}
		return !scoped
	case "-ea", "-enableassertions", "-da", "-disableassertions":
		if pkg, isPackage := strings.CutSuffix(scope, "..."); isPackage {
			a.Packages = append(a.Packages, AssertionRule{pkg, enabled})
		} else if scoped {
			a.Classes = append(a.Classes, AssertionRule{scope, enabled})
		} else {
			a.User = enabled
		}
		return true
	}
	return false
}
