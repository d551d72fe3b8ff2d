package meta

import "jvm.example/jvm/internal/heap"

// Loader is a class loader as the VM knows it.
type Loader struct {
	Object heap.Ref // the java.lang.ClassLoader; null for the boot loader
	// Privileged is true of the boot and platform loaders, whose classes may use the JDK's internal annotations.
	Privileged bool
}
