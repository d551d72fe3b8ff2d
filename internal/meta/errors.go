package meta

import (
	"fmt"

	"jvm.example/jvm/internal/classfile"
)

// Error describes a Java exception that has no object yet, so that any package can return one.
// The object is made when the error reaches Java code. An empty Message stands for null.
type Error = classfile.Error

// Errorf returns an Error of the named class of the boot loader.
func Errorf(class, format string, args ...any) error {
	return &Error{Class: class, Message: fmt.Sprintf(format, args...)}
}

// Throw returns an Error of the named class of the boot loader, with a message that is taken as it is.
func Throw(class, message string) error { return &Error{Class: class, Message: message} }

// The exceptions that the VM and its natives throw most.
const (
	AbstractMethodError            = "java/lang/AbstractMethodError"
	ArithmeticException            = "java/lang/ArithmeticException"
	ArrayIndexOutOfBoundsException = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException            = "java/lang/ArrayStoreException"
	BootstrapMethodError           = "java/lang/BootstrapMethodError"
	ClassCastException             = "java/lang/ClassCastException"
	ClassCircularityError          = "java/lang/ClassCircularityError"
	ClassFormatError               = "java/lang/ClassFormatError"
	ClassNotFoundException         = "java/lang/ClassNotFoundException"
	CloneNotSupportedException     = "java/lang/CloneNotSupportedException"
	FileNotFoundException          = "java/io/FileNotFoundException"
	IOException                    = "java/io/IOException"
	IllegalAccessError             = "java/lang/IllegalAccessError"
	IllegalArgumentException       = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException   = "java/lang/IllegalMonitorStateException"
	IllegalStateException          = "java/lang/IllegalStateException"
	IncompatibleClassChangeError   = "java/lang/IncompatibleClassChangeError"
	IndexOutOfBoundsException      = "java/lang/IndexOutOfBoundsException"
	InstantiationError             = "java/lang/InstantiationError"
	InstantiationException         = "java/lang/InstantiationException"
	InternalError                  = "java/lang/InternalError"
	InterruptedException           = "java/lang/InterruptedException"
	LinkageError                   = "java/lang/LinkageError"
	NegativeArraySizeException     = "java/lang/NegativeArraySizeException"
	NoClassDefFoundError           = "java/lang/NoClassDefFoundError"
	NoSuchFieldError               = "java/lang/NoSuchFieldError"
	NoSuchMethodError              = "java/lang/NoSuchMethodError"
	NullPointerException           = "java/lang/NullPointerException"
	OutOfMemoryError               = "java/lang/OutOfMemoryError"
	SecurityException              = "java/lang/SecurityException"
	StackOverflowError             = "java/lang/StackOverflowError"
	UnsatisfiedLinkError           = "java/lang/UnsatisfiedLinkError"
	UnsupportedOperationException  = "java/lang/UnsupportedOperationException"
)
