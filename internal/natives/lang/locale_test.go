package lang

import (
	"strings"
	"testing"
)

func TestLocalesFollowTheEnvironment(t *testing.T) {
	c := locale{language: "en", country: "US", encoding: "ANSI_X3.4-1968"}
	german := locale{language: "de", country: "DE", encoding: "UTF-8"}
	euro := locale{language: "fr", country: "FR", encoding: "ISO-8859-15"}
	serbian := locale{language: "sr", country: "RS", script: "Latn", encoding: "UTF-8"}
	unicode := locale{language: "en", encoding: "UTF-8"}
	for _, test := range []struct {
		name            string
		env             map[string]string
		display, format locale
	}{
		{"nothing set", nil, c, c},
		{"C with a codeset", map[string]string{"LANG": "C.UTF-8"}, unicode, unicode},
		{"LC_ALL beats the rest", map[string]string{"LC_ALL": "de_DE.utf8", "LC_CTYPE": "C", "LANG": "C"}, german, german},
		{"formats go by LC_CTYPE", map[string]string{"LANG": "de_DE.UTF-8", "LC_CTYPE": "fr_FR@euro"}, german, euro},
		{"a modifier names a script", map[string]string{"LANG": "sr_RS.UTF-8@latin"}, serbian, serbian},
		{"one missing locale spoils all", map[string]string{"LANG": "de_DE.UTF-8", "LC_TIME": "missing"}, c, c},
	} {
		t.Run(test.name, func(t *testing.T) {
			display, format := locales(func(key string) string { return test.env[key] },
				func(name string) bool { return !strings.HasPrefix(name, "missing") })
			if display != test.display || format != test.format {
				t.Errorf("got %v and %v, want %v and %v", display, format, test.display, test.format)
			}
		})
	}
}
