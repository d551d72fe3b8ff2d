package explore

import "jvm.example/jvm/amd64"

// These types are the JSON in a page. Their fields are those of the typedefs in page.js.
// An index of -1 means none.

// Run is all that a page shows.
type Run struct {
	Title     string
	Engine    string
	Cut       bool // the program was ended at the limit
	Registers []amd64.Role
	Sources   []Source
	Methods   []*Method
	Forms     map[int]Form // by opcode
	Threads   []string
	Words     []Word
	Frames    []Frame
	Steps     []Step
}

// Source is a source file.
type Source struct {
	Name  string
	Lines []string // nil if the file was not found
}

// Method is a method that has run.
type Method struct {
	Name, Descriptor string
	Source           int
	Arguments        int // in slots
	MaxStack         int
	Instructions     []Instruction
}

// Instruction is one of a method's.
type Instruction struct {
	BCI, Line int
	Text      string
	Op, Form  int // as the class file has it, and as the run left it
	Rewritten int // the first step at which its cell held Form
}

// Form is what the engines do for an opcode.
type Form struct {
	Name, Summary, Effect, Transition string
	Slow                              bool
	Go                                []string
	amd64.Listing
}

// Word is a slot of the stack.
type Word struct {
	Role  string // local, fixed or stack
	Label string
	Name  string `json:",omitempty"`
	Type  string `json:",omitempty"`
	Text  string
}

// Frame is a frame at one moment. Steps that see a frame in the same state share it.
type Frame struct {
	Caller      int
	Method      int    // -1 for an entry frame, and for frames that were not recorded
	Title       string `json:",omitempty"` // of those two kinds
	Instruction int
	Start       int // the address of the first word
	FP          int
	SenderSP    int // the caller's words below this address are arguments, or gone
	Words       []int
}

// Step is a bytecode that is about to run.
type Step struct {
	Frame  int
	Thread int    `json:",omitempty"`
	State  string `json:",omitempty"` // in which the template engine dispatched to it
}
