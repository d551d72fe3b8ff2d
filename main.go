// Command jvm is a Java virtual machine that runs the class library of an installed JDK.
package main

import (
	"os"

	"jvm.example/jvm/cmd"
)

func main() { os.Exit(cmd.Main(os.Args)) }
