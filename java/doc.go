// Package java runs Java inside a Go program, with no cgo and no second process.
// It needs Linux, and the class library of an installed JDK 17, 21 or 25.
//
//	vm, err := java.New(java.Options{ClassPath: []string{"lib/*"}})
//	…
//	defer vm.Close()
//	list, err := vm.Class("java.util.ArrayList").New(ctx)
//	err = java.Do(ctx, list, "add", "gopher")
//	size, err := java.Call[int](ctx, list, "size")
//
// Any goroutine may use a [VM] and its objects. A Java exception is an [*Exception], System.exit
// is an [*ExitError], and a call whose context is done is stopped and returns the context's error.
//
// A VM is not a sandbox. Java code can do all that the process can, and can read and write its memory.
//
// # Values
//
// Arguments, results and fields are converted by value:
//
//	bool            boolean        int, int32           int
//	int8, byte      byte           int64, other uints   long
//	uint16          char           float32, float64     float, double
//	int16           short          string               String
//	[]T             an array       nil                  null
//	*Object         any object     *Class               Class
//
// Numbers are boxed, unboxed, widened and narrowed as needed, and an integer that does not fit is an error.
// Slices are copied, and a nil slice is an empty array. To take a result that may be null, ask for a
// pointer, such as *string. To take whatever comes, ask for any.
//
// # Overloads
//
// A method is chosen as Java's compiler would choose it, by the types above and the class of each [*Object].
// Only where that finds none are numbers narrowed. A name may list the parameters, as in "remove(Object)".
package java
