package java_test

import (
	"context"
	"testing"
	"time"

	"jvm.example/jvm/java"
)

func benchmark(b *testing.B, f func(b *testing.B, vm *java.VM, subject *java.Class)) {
	for _, engine := range []java.Engine{java.Auto, java.Zero} {
		b.Run(string(engine), func(b *testing.B) {
			o := withSilentInput(b, options(b))
			o.Engine = engine
			vm := start(b, o)
			b.ReportAllocs()
			f(b, vm, vm.Class("Subject"))
		})
	}
}

func add(ctx context.Context) func(*testing.B, *java.VM, *java.Class) {
	return func(b *testing.B, _ *java.VM, subject *java.Class) {
		for i := 0; b.Loop(); i++ {
			if sum, err := java.Call[int](ctx, subject, "add", i, 1000); sum != i+1000 {
				b.Fatal(sum, err)
			}
		}
	}
}

func BenchmarkCall(b *testing.B)            { benchmark(b, add(context.Background())) }
func BenchmarkCancellableCall(b *testing.B) { benchmark(b, add(b.Context())) }

func BenchmarkCallBack(b *testing.B) {
	benchmark(b, func(b *testing.B, _ *java.VM, subject *java.Class) {
		check(b, subject.Native(b.Context(), "twice", func(n int64) int64 { return 2 * n }))
		b.ResetTimer()
		if call[int](b, subject, "callTwice", b.N) != b.N*(b.N-1) {
			b.Fatal("the sum is wrong")
		}
	})
}

func BenchmarkMegabyteIn(b *testing.B) {
	benchmark(b, func(b *testing.B, _ *java.VM, subject *java.Class) {
		data := make([]byte, 1<<20)
		b.SetBytes(1 << 20)
		for b.Loop() {
			call[int](b, subject, "length", data)
		}
	})
}

func BenchmarkMegabyteOut(b *testing.B) {
	benchmark(b, func(b *testing.B, _ *java.VM, subject *java.Class) {
		b.SetBytes(1 << 20)
		for b.Loop() {
			call[[]byte](b, subject, "megabyte")
		}
	})
}

func BenchmarkNewAndClose(b *testing.B) {
	o := options(b)
	for b.Loop() {
		vm, err := java.New(o)
		check(b, err)
		check(b, vm.Close())
	}
}

// BenchmarkCancel reports the longest time from a cancellation to the end of the call.
func BenchmarkCancel(b *testing.B) {
	vm := start(b, withSilentInput(b, options(b)))
	for _, method := range endless {
		b.Run(method, func(b *testing.B) {
			var worst time.Duration
			for b.Loop() {
				ctx, cancel := context.WithCancel(b.Context())
				ended, started := begin(ctx, b, vm, method), time.Now()
				cancel()
				if err := <-ended; err != context.Canceled {
					b.Fatalf("the call has ended with %v", err)
				}
				worst = max(worst, time.Since(started))
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
