package launch

import "strings"

// Span says how the argument at the start of args is to be stepped over: it takes so many words,
// and last is true if they name the program, so that what follows is the program's own.
func Span(args []string) (words int, last bool) {
	name, _, joined := strings.Cut(args[0], "=")
	long, _ := valueOption(name)
	if words = 1; long != "" && !joined {
		words = min(2, len(args))
	}
	return words, long == "--module" || !strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "@")
}
