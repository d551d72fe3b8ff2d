// Package tests runs the jvm binary from outside: on Java programs whose output
// must be HotSpot's on every engine, and on command lines.
//
// A case is a folder, at any depth, in the format that docs/conformance.md describes.
// Cases run on the newest JDK, and with CI=true on 17, 21 and 25. The variables
// JDK17, JDK21 and JDK25 name JDKs outside the usual folders. For example:
//
//	go test ./tests -run Cases/conformance/class-init
//	go test ./tests -run Cases/conformance -engines zero -jdks 17,25 -options --gc-stress=10000
//	go test ./tests -run Cases/conformance/class-init -engines hotspot
package tests
