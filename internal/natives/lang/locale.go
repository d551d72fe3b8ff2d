package lang

import (
	"cmp"
	"encoding/binary"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
)

// locale is a POSIX locale, language_COUNTRY.codeset@modifier, in Java's terms.
type locale struct{ language, script, country, variant, encoding string }

// locales returns the locales for messages and for formats, as the JDK gets them from the C library's
// setlocale: if the environment names any locale that is not installed, all of them are C.
func locales(getenv func(string) string, installed func(name string) bool) (display, format locale) {
	nameOf := func(category string) string { return cmp.Or(getenv("LC_ALL"), getenv(category), getenv("LANG"), "C") }
	var names []string
	for _, category := range []string{
		"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES",
		"LC_PAPER", "LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
	} {
		if name := nameOf(category); !slices.Contains(names, name) {
			if names = append(names, name); !installed(name) {
				return parseLocale("C"), parseLocale("C")
			}
		}
	}
	return parseLocale(nameOf("LC_MESSAGES")), parseLocale(nameOf("LC_CTYPE"))
}

func splitLocale(name string) (place, codeset, modifier string) {
	name, modifier, _ = strings.Cut(name, "@")
	place, codeset, _ = strings.Cut(name, ".")
	return place, codeset, modifier
}

func parseLocale(name string) locale {
	if name == "C" || name == "POSIX" {
		return locale{language: "en", country: "US", encoding: "ANSI_X3.4-1968"}
	}
	place, codeset, modifier := splitLocale(name)
	l := locale{encoding: codeset}
	if l.language, l.country, _ = strings.Cut(place, "_"); l.language == "C" {
		l.language = "en"
	}
	switch plain := plainCodeset(codeset); {
	case plain == "utf8":
		l.encoding = "UTF-8"
	case plain == "eucjp":
		l.encoding = "EUC-JP-LINUX"
	case strings.HasPrefix(plain, "iso8859"):
		l.encoding = "ISO-8859-" + plain[len("iso8859"):]
	case plain == "" && modifier == "euro":
		l.encoding = "ISO-8859-15"
	case plain == "":
		l.encoding = "ISO-8859-1"
	}
	switch modifier {
	case "latin", "iqtelif":
		l.script = "Latn"
	case "cyrillic":
		l.script = "Cyrl"
	case "devanagari":
		l.script = "Deva"
	case "nynorsk":
		l.variant = "NY"
	case "valencia":
		l.variant = modifier
	}
	return l
}

// plainCodeset spells a codeset as the C library does in the names of its files: UTF-8 is utf8.
func plainCodeset(codeset string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, codeset)
}

const localeFolder = "/usr/lib/locale"

// isInstalled reports whether the C library has a locale: built in, as a folder, or in its archive.
func isInstalled(name string) bool {
	_, codeset, _ := splitLocale(name)
	plain := strings.Replace(name, "."+codeset, "."+plainCodeset(codeset), 1)
	if plain == "C" || plain == "POSIX" || plain == "C.utf8" {
		return true
	}
	for _, folder := range append(strings.FieldsFunc(os.Getenv("LOCPATH"), func(r rune) bool { return r == ':' }), localeFolder) {
		for _, spelling := range []string{plain, name} {
			if _, err := os.Stat(folder + "/" + spelling + "/LC_CTYPE"); err == nil {
				return true
			}
		}
	}
	return slices.Contains(archivedLocales(localeFolder+"/locale-archive"), plain)
}

// archivedLocales returns the names in the string table of a locale archive, or none if it cannot be read.
func archivedLocales(path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	var header struct {
		_            [5]uint32
		Offset, Used uint32
	}
	if binary.Read(file, binary.NativeEndian, &header) != nil {
		return nil
	}
	table, _ := io.ReadAll(io.NewSectionReader(file, int64(header.Offset), int64(header.Used)))
	return strings.Split(string(table), "\x00")
}
