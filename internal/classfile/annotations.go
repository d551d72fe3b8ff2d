package classfile

import "iter"

// maxAnnotationDepth bounds the nesting of element values, which are skipped by recursion.
const maxAnnotationDepth = 64

// Annotations yields the type descriptor of each run-time visible annotation among attrs.
// It stops quietly at a malformed one, whose faults are reflection's to report.
func (f *File) Annotations(attrs Attributes) iter.Seq[string] {
	return func(yield func(string) bool) {
		r := f.openSince(Java5, attrs, "RuntimeVisibleAnnotations")
		for range r.count(4) {
			index := r.u2()
			if r.short || !yield(f.Pool.Utf8(index)) {
				return
			}
			r.skipElementPairs(0)
		}
	}
}

// HasAnnotation reports whether attrs hold a run-time visible annotation of the type, such as "Ljava/lang/Deprecated;".
func (f *File) HasAnnotation(attrs Attributes, descriptor string) bool {
	for annotation := range f.Annotations(attrs) {
		if annotation == descriptor {
			return true
		}
	}
	return false
}

func (r *reader) skipElementPairs(depth int) {
	for range r.count(5) {
		r.u2()
		r.skipElementValue(depth)
	}
}

// skipElementValue steps over an element_value (JVMS §4.7.16.1).
func (r *reader) skipElementValue(depth int) {
	if depth > maxAnnotationDepth {
		r.overrun()
	}
	switch r.u1() {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		r.u2()
	case 'e':
		r.u4()
	case '@':
		r.u2()
		r.skipElementPairs(depth + 1)
	case '[':
		for range r.count(3) {
			r.skipElementValue(depth + 1)
		}
	default:
		r.overrun()
	}
}
