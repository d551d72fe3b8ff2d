package tests

import (
	"path/filepath"
	"testing"

	"jvm.example/jvm/amd64"
)

func TestExplorePage(t *testing.T) {
	b, page := newBrowser(t), filepath.Join(t.TempDir(), "page.html")
	got := execute(t, "testdata/tools", nil, jvm(t), "explore", "--jdk", chosenJDKs(t)[0].Home, "Markup.java", "-o", page, "--limit=40")
	if want := (result{0, "", "Wrote " + page + ": 40 steps, cut at the limit\n"}); got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	resize := func(width, height int) {
		b.call("Emulation.setDeviceMetricsOverride", parameters{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
	}
	resize(1280, 720)
	b.open(page, "#7")
	b.expectText("#ending", "Cut at the limit of 40 bytecodes: the program had more to run.")
	b.expectText("#position, #instruction", "step 7 of 40|invokestatic Markup.twice")
	b.expectText(".top .slot.stack .value", `the long's other slot|7L|21|"</script><img src=z>"`)

	// In the callee the same slots are locals, with the names that a source file's compiler was asked for.
	b.press("ArrowRight", false)
	b.expectText("#source .current", "4        return n + n;")
	b.expectText(".top .argument .what", "local 0|local 1 unused|local 2 n|local 3 text")
	b.expectText(".top .argument + .aside", "also caller's stack 0|also caller's stack 1|also caller's stack 2|also caller's stack 3")
	b.expectText(".top .fixed .what", "return address|caller's fp|method │ bcp|lock base")
	b.expectText(".frame:not(.top) .slot.stack", "")

	b.press("ArrowRight", false)
	b.press("ArrowRight", false)
	b.expectText("#bytecode .current .mnemonic, #go .row:nth-child(2)", "iadd|case bytecode.Iadd:")
	b.expect("document.querySelector('#machine').textContent.includes('add    eax, ecx')", "true")
	if amd64.Supported() == nil {
		b.expectText("#registers dd:last-child, #machine .current", "21 (itos)|itos, atos:  ← enters here")
	}

	for _, c := range []struct {
		key   string
		shift bool
		want  string
	}{
		{"o", false, "#12"}, {"ArrowLeft", true, "#7"}, {"ArrowRight", true, "#12"}, {"ArrowLeft", false, "#11"},
		{"End", false, "#40"}, {"ArrowRight", false, "#40"}, {"Home", false, "#1"}, {"ArrowLeft", false, "#1"},
	} {
		b.press(c.key, c.shift)
		b.expect("location.hash", c.want)
	}
	b.expect("(document.querySelector('#source .row:nth-child(4)').click(), location.hash)", "#8")

	// What the program and its source say is text.
	b.expectText("#source .row:first-child, #thread", "1// </script><img src=x> <!-- {{script}}|thread <img src=y>, growing down")
	b.expect("document.images.length", "0")

	const isDark = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128"
	for scheme, want := range map[string]string{"dark": "true", "light": "false"} {
		b.call("Emulation.setEmulatedMedia", parameters{"features": []parameters{{"name": "prefers-color-scheme", "value": scheme}}})
		b.expect(isDark, want)
	}
	b.call("Emulation.setEmulatedMedia", parameters{"features": []parameters{{"name": "prefers-color-scheme", "value": "light"}}})
	b.press("t", false)
	b.expect(isDark, "true")

	for _, width := range []int{1280, 800, 340} {
		resize(width, 700)
		b.expect("document.documentElement.scrollWidth <= innerWidth", "true")
	}
}
