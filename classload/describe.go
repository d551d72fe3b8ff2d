package classload

import (
	"fmt"
	"strings"

	"jvm.example/jvm/internal/meta"
)

// These are the phrases with which HotSpot's errors say what and where a class is.

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

// Kind returns "interface", "abstract class" or "class".
func Kind(c *meta.Class) string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Flags.IsAbstract() && !c.IsArray():
		return "abstract class"
	}
	return "class"
}

// Place returns a phrase such as "java.lang.String is in module java.base of loader 'bootstrap'".
func Place(c *meta.Class) string { return c.JavaName() + " is in " + moduleAndLoader(c) }

// PlaceWithParent is Place, with the parent of a loader that the JDK has not built in.
func PlaceWithParent(c *meta.Class) string {
	if c.Loader.Permanent {
		return Place(c)
	}
	return Place(c) + ", parent loader " + c.Loader.Parent.Name
}

// Places is Place for two classes, in one phrase if they are in one module.
func Places(a, b *meta.Class) string {
	if a.Module() == b.Module() {
		return a.JavaName() + " and " + b.JavaName() + " are in " + moduleAndLoader(b)
	}
	return Place(a) + "; " + Place(b)
}

func moduleAndLoader(c *meta.Class) string {
	m := c.Module()
	module := "unnamed module"
	if m.IsNamed() {
		module = "module " + m.Name
		ofJDK := m.Loader.Privileged && (strings.HasPrefix(m.Location, "jrt:/java.") || strings.HasPrefix(m.Location, "jrt:/jdk."))
		if m.Version != "" && !ofJDK {
			module += "@" + m.Version
		}
	}
	return module + " of loader " + c.Loader.Name
}

func describeModule(m *meta.Module) string {
	if m.IsNamed() {
		return "module " + m.Name
	}
	return fmt.Sprintf("unnamed module @0x%x", m.Object.IdentityHash())
}
