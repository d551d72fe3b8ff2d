module jvm.example/jvm

go 1.26.8

require (
	github.com/spf13/cobra v1.10.2
	github.com/spf13/pflag v1.0.9
	golang.org/x/arch v0.34.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	modernc.org/memory v1.13.2
)

require github.com/inconshreveable/mousetrap v1.1.0 // indirect
