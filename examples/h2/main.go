// Command h2 uses the H2 database, a Java library, from Go: several goroutines fill a table, and a query sums it up.
//
//	go run ./examples/h2 /usr/share/java/h2.jar
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"sync"

	"jvm.example/jvm/java"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: h2 PATH/TO/h2.jar")
	}
	if err := run(context.Background(), os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

const (
	url      = "jdbc:h2:mem:shop"
	counters = 8
)

func run(ctx context.Context, jar string, out io.Writer) (err error) {
	vm, err := java.New(java.Options{ClassPath: []string{jar}, MaxHeap: 256 << 20})
	if err != nil {
		return err
	}
	// That frees every object too, so a short program need release none.
	defer func() { err = errors.Join(err, vm.Close()) }()

	db, err := connect(ctx, vm)
	if err != nil {
		return err
	}
	if err := execute(ctx, db, "create table sales (counter int, item varchar, cents bigint)"); err != nil {
		return err
	}
	var group sync.WaitGroup
	failures := make([]error, counters)
	for counter := range counters {
		group.Go(func() { failures[counter] = sell(ctx, vm, counter) })
	}
	group.Wait()
	if err := errors.Join(failures...); err != nil {
		return err
	}
	if err := report(ctx, db, out); err != nil {
		return err
	}

	// An exception is an error, and the object behind it can be asked for more.
	refusal, ok := errors.AsType[*java.Exception](execute(ctx, db, "delete from refunds"))
	if !ok {
		return errors.New("a table that does not exist has been accepted")
	}
	state, err := java.Call[string](ctx, refusal.Object, "getSQLState")
	if err == nil {
		_, err = fmt.Fprintln(out, refusal.Class, state)
	}
	return err
}

func connect(ctx context.Context, vm *java.VM) (*java.Object, error) {
	return java.Call[*java.Object](ctx, vm.Class("java.sql.DriverManager"), "getConnection", url)
}

func execute(ctx context.Context, db *java.Object, sql string, args ...any) error {
	statement, err := java.Call[*java.Object](ctx, db, "prepareStatement", sql)
	if err != nil {
		return err
	}
	defer statement.Release()
	for i, arg := range args {
		if err := java.Do(ctx, statement, "setObject", i+1, arg); err != nil {
			return err
		}
	}
	return errors.Join(java.Do(ctx, statement, "execute"), java.Do(ctx, statement, "close"))
}

func sell(ctx context.Context, vm *java.VM, counter int) error {
	db, err := connect(ctx, vm)
	if err != nil {
		return err
	}
	defer db.Release()
	for i := 0; i < 50 && err == nil; i++ {
		err = execute(ctx, db, "insert into sales values (?, ?, ?)", counter, []string{"tea", "café"}[i%2], 100+i)
	}
	return errors.Join(err, java.Do(ctx, db, "close"))
}

func report(ctx context.Context, db *java.Object, out io.Writer) error {
	statement, err := java.Call[*java.Object](ctx, db, "createStatement")
	if err != nil {
		return err
	}
	rows, err := java.Call[*java.Object](ctx, statement, "executeQuery", "select item, sum(cents) from sales group by item order by item")
	if err != nil {
		return err
	}
	for {
		if more, err := java.Call[bool](ctx, rows, "next"); !more {
			return err
		}
		item, err := java.Call[string](ctx, rows, "getString", "item")
		if err != nil {
			return err
		}
		cents, err := java.Call[int](ctx, rows, "getLong", 2)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s: %d\n", item, cents); err != nil {
			return err
		}
	}
}
