// Package tests runs the jvm binary from outside: on Java programs whose output
// must be HotSpot's on every engine, and on command lines.
//
// A case is a folder, at any depth, which is also the working directory of its run:
//
//	args       the arguments after "java", one a line; @CLASSES@ stands for the
//	           folder of compiled sources, and @TMP@ for an empty one
//	*.java     its sources; those in support/ are added if it names their classes
//	expected   its exact standard output
//	status     its exit status, if that is not 0
//	classpath  the jars that it compiles against, one a line
//	packages   the Debian packages that supply its jars
//	jdks       the feature releases that it holds for, if not all
//
// Cases run on the newest JDK, and with CI=true on 17, 21 and 25. The variables
// JDK17, JDK21 and JDK25 name JDKs outside the usual folders. For example:
//
//	go test ./tests -run Cases/conformance/class-init
//	go test ./tests -run Cases/conformance -engines zero -jdks 17,25 -options --gc-stress=10000
//	go test ./tests -run Cases/conformance/class-init -engines hotspot
package tests
