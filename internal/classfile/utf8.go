package classfile

import "encoding/binary"

// nextUnit decodes the UTF-16 code unit at the start of s. A byte that begins no sequence stands
// for itself, with size 1.
func nextUnit(s string) (unit uint16, size int) {
	switch b := uint16(s[0]); {
	case b&0xe0 == 0xc0 && len(s) >= 2 && s[1]&0xc0 == 0x80:
		return b&0x1f<<6 | uint16(s[1]&0x3f), 2
	case b&0xf0 == 0xe0 && len(s) >= 3 && s[1]&0xc0 == 0x80 && s[2]&0xc0 == 0x80:
		return b<<12 | uint16(s[1]&0x3f)<<6 | uint16(s[2]&0x3f), 3
	default:
		return b, 1
	}
}

// DecodeUTF16 converts modified UTF-8 (JVMS §4.4.7) to the code units of a Java string.
func DecodeUTF16(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for len(s) > 0 {
		unit, size := nextUnit(s)
		units, s = append(units, unit), s[size:]
	}
	return units
}

// EncodeUTF16 converts the code units of a Java string to modified UTF-8.
func EncodeUTF16(units []uint16) string {
	out := make([]byte, 0, len(units))
	for _, u := range units {
		switch {
		case u != 0 && u < 0x80:
			out = append(out, byte(u))
		case u < 0x800:
			out = append(out, 0xc0|byte(u>>6), 0x80|byte(u&0x3f))
		default:
			out = append(out, 0xe0|byte(u>>12), 0x80|byte(u>>6&0x3f), 0x80|byte(u&0x3f))
		}
	}
	return string(out)
}

// allPlain reports whether eight bytes are all ASCII other than NUL.
func allPlain(s string) bool {
	word := binary.LittleEndian.Uint64([]byte(s))
	return (word|(word-0x0101010101010101))&0x8080808080808080 == 0
}

// validUTF8 reports whether s is modified UTF-8. Old compilers wrote longer sequences than needed,
// which lenient allows.
func validUTF8(s string, lenient bool) bool {
	for i := 0; i < len(s); {
		if i+8 <= len(s) && allPlain(s[i:i+8]) {
			i += 8
			continue
		}
		if s[i]-1 < 0x7f {
			i++
			continue
		}
		unit, size := nextUnit(s[i:])
		overlong := size == 2 && unit != 0 && unit < 0x80 || size == 3 && unit < 0x800
		if size == 1 || overlong && !lenient {
			return false
		}
		i += size
	}
	return true
}
