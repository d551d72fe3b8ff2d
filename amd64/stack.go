package amd64

// shuffle is pop, dup, swap and their kin. It takes n slots, named a, b, c and d from the lowest up,
// and pushes those that the pattern names. They need not move: the model only notes where each one is.
func (t *templates) shuffle(n int, pattern string) {
	t.transition(vtos, vtos)
	var taken [4]value
	for depth := range n {
		if v := t.at(depth, vtos); pattern != "" && !v.filler && !v.constant {
			t.peek(depth, v.state)
		}
		taken[n-1-depth] = *t.at(depth, vtos)
	}
	t.drop(n)
	for i, name := range []byte(pattern) {
		v := taken[name-'a']
		v.dirty = v.dirty || !v.filler && int(name-'a') != i
		t.add(v)
	}
}
