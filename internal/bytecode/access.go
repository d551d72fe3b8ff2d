package bytecode

// Holder says how an access finds its object and offset.
type Holder uint8

// The holders, with the operands of their forms.
const (
	OfInstance Holder = iota // getfield, putfield; [1]: the offset
	OfClass                  // getstatic, putstatic; [1]: the offset; [2]: the mirror
	// OfUnsafe is a call of Unsafe.getInt(Object, long) or one of its kind, with the operands of FastInvokedirect.
	// That is what it falls back to where the Unsafe or the object is null.
	OfUnsafe
	numHolders
)

// Access describes a family of fast forms: those that load or store a field.
type Access struct {
	Holder   Holder
	Type     BasicType
	Put      bool
	Volatile bool
}

const numAccesses = Op(numHolders) * 4 * Op(TVoid)

// Op returns the form that makes the access.
func (a Access) Op() Op {
	group := Op(a.Holder) * 4
	if a.Put {
		group++
	}
	if a.Volatile {
		group += 2
	}
	return firstAccess + group*Op(TVoid) + Op(a.Type)
}

// Access returns the access that op makes, if it is one of the family.
func (op Op) Access() (Access, bool) {
	if op < firstAccess || op >= firstIntrinsic {
		return Access{}, false
	}
	group, t := (op-firstAccess)/Op(TVoid), (op-firstAccess)%Op(TVoid)
	return Access{Holder(group / 4), BasicType(t), group&1 != 0, group&2 != 0}, true
}

// Get returns the fast form of a getfield of a plain field of the type.
func Get(t BasicType) Op { return Access{Type: t}.Op() }

// Put returns the fast form of a putfield of a plain field of the type.
func Put(t BasicType) Op { return Access{Type: t, Put: true}.Op() }

func (a Access) name() string {
	verb, suffix := "get", ""
	if a.Put {
		verb = "put"
	}
	if a.Volatile {
		suffix = "_volatile"
	}
	return "zbcsilfda"[a.Type:a.Type+1] + verb + [...]string{"field", "static", "unsafe"}[a.Holder] + suffix
}
