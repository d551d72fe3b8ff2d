// Expand generates the zero engine's two switches from the cases in package gen.
// It runs in the engine's directory, by way of go generate.
package main

import (
	"log"
	"os"
)

func main() {
	files, err := generate("gen")
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the generated files by name, given the directory of the cases.
func generate(dir string) (map[string][]byte, error) {
	src, err := load(dir)
	if err != nil {
		return nil, err
	}
	run, err := src.file(threaded(src))
	if err != nil {
		return nil, err
	}
	checks, err := src.file(withChecks(src))
	return map[string][]byte{"run_gen.go": run, "checks_gen.go": checks}, err
}
