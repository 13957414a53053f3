// Runs one request for the conformance test and the benchmark. tests/conformance/exchange.py
// describes the arguments and files.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"isoclass"
)

type request struct {
	isoclass.Job
	Unscaled bool
	Columns  []struct {
		Name, Type            string
		Nullable, Categorical bool
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func readJSON[T any](path string) (value T) {
	check(json.Unmarshal(must(os.ReadFile(path)), &value))
	return value
}

func readCells[T any](path string) any {
	encoded := must(os.ReadFile(path))
	cells := make([]T, len(encoded)/binary.Size(*new(T)))
	must(binary.Decode(encoded, binary.LittleEndian, cells))
	return cells
}

var readers = map[string]func(path string) any{
	"float64": readCells[float64],
	"float32": readCells[float32],
	"int64":   readCells[int64],
	"int32":   readCells[int32],
	"bool":    readCells[bool],
	"string":  func(path string) any { return readJSON[[]string](path) },
}

func writeJSON(path string, value any) { check(os.WriteFile(path, must(json.Marshal(value)), 0o600)) }

func writeCells(path string, cells any) {
	if texts, ok := cells.([]string); ok {
		writeJSON(path, texts)
		return
	}
	check(os.WriteFile(path, must(binary.Append(nil, binary.LittleEndian, cells)), 0o600))
}

func readTable(folder string, asked request) (table isoclass.Table) {
	for _, field := range asked.Columns {
		path := filepath.Join(folder, field.Name)
		column := isoclass.Column{Name: field.Name, Values: readers[field.Type](path), Categorical: field.Categorical}
		if field.Nullable {
			column.Nulls = readCells[bool](path + ".nulls").([]bool)
		}
		table = append(table, column)
	}
	return table
}

func writeResult(folder string, result *isoclass.Result) {
	for _, column := range result.Table {
		path := filepath.Join(folder, column.Name)
		writeCells(path, column.Values)
		if column.Nulls != nil {
			writeCells(path+".nulls", column.Nulls)
		}
	}
	writeCells(filepath.Join(folder, "_synthetic"), result.Lineage.Synthetic)
	writeCells(filepath.Join(folder, "_parent"), result.Lineage.Parent)
	writeCells(filepath.Join(folder, "_partner"), result.Lineage.Partner)
	report, warnings := result.Report, []string{}
	for _, warning := range report.Warnings {
		warnings = append(warnings, warning.Code)
	}
	writeJSON(filepath.Join(folder, "report.json"), map[string]any{
		"classes": report.Classes, "counts": report.Steps[len(report.Steps)-1].CountsAfter, "warnings": warnings,
	})
}

func access(folder string) []isoclass.Option {
	token, err := os.ReadFile(filepath.Join(folder, "token"))
	if err != nil {
		return nil
	}
	own := must(tls.LoadX509KeyPair(filepath.Join(folder, "cert.pem"), filepath.Join(folder, "key.pem")))
	config := &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{own}}
	config.RootCAs.AppendCertsFromPEM(must(os.ReadFile(filepath.Join(folder, "ca.pem"))))
	return []isoclass.Option{isoclass.WithTLS(config), isoclass.WithToken(string(token))}
}

func main() {
	address, in, out, repeats := os.Args[1], os.Args[2], os.Args[3], must(strconv.Atoi(os.Args[4]))
	asked := readJSON[request](filepath.Join(in, "request.json"))
	if asked.Unscaled {
		asked.Scale = isoclass.ScaleNone
	}
	table := readTable(in, asked)
	client := must(isoclass.NewClient(address, access(in)...))
	defer client.Close()
	for repeat := 1; repeat <= repeats; repeat++ {
		runtime.GC()
		start := time.Now()
		result, err := client.Resample(context.Background(), table, asked.Job)
		fmt.Println(time.Since(start).Seconds())
		if failure := (*isoclass.Error)(nil); errors.As(err, &failure) {
			writeJSON(filepath.Join(out, "error.json"), map[string]any{
				"code": failure.Code, "reason": failure.Reason, "field": failure.Field, "message": failure.Message,
			})
			return
		}
		if repeat == repeats {
			writeResult(out, result)
		}
	}
}
