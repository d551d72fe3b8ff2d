package classfile

import "fmt"

// previewMinor marks a class that depends on the preview features of its release (JVMS §4.1).
const previewMinor = 0xffff

// Check makes the format checks of JVMS §4.8. MaxMajor is the newest version that the class library
// supports, and preview says whether its preview features are enabled.
func (f *File) Check(maxMajor uint16, preview bool) error {
	return f.CheckVersion(maxMajor, preview)
}

// CheckVersion is the part of Check that even a trusted class needs.
func (f *File) CheckVersion(maxMajor uint16, preview bool) error {
	var format string
	switch {
	case f.Major < Java1:
		format = "%[1]s (class file version %[2]d.%[3]d) was compiled with an invalid major version"
	case f.Major > maxMajor:
		format = "%[1]s has been compiled by a more recent version of the Java Runtime (class file version %[2]d.%[3]d), " +
			"this version of the Java Runtime only recognizes class file versions up to %[4]d.0"
	case f.Major < Java12 || f.Minor == 0:
		return nil
	case f.Minor != previewMinor:
		format = "%[1]s (class file version %[2]d.%[3]d) was compiled with an invalid non-zero minor version"
	case f.Major != maxMajor:
		format = "%[1]s (class file version %[2]d.%[3]d) was compiled with preview features that are unsupported. " +
			"This version of the Java Runtime only recognizes preview features for class file version %[4]d.65535"
	case !preview:
		format = "Preview features are not enabled for %[1]s (class file version %[2]d.%[3]d). Try running with '--enable-preview'"
	default:
		return nil
	}
	return &Error{UnsupportedClassVersionError, fmt.Sprintf(format, f.Name, f.Major, f.Minor, maxMajor)}
}
