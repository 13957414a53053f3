package isoclass

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

func requireEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestRestartsAndJoinsTheReplyWithTheInput(t *testing.T) {
	server := &mock{answer: func(_ context.Context, attempt int) (script, error) {
		if attempt == 1 {
			return goodReply()[:3], status.Error(codes.Unavailable, "lost")
		}
		return goodReply(), nil
	}}
	result, err := connect(t, server.serve(t)).Resample(t.Context(), smallTable, smallJob)
	requireEqual(t, err, nil)
	requireEqual(t, len(server.uploads[1]), len(server.uploads[0]))
	requireEqual(t, result.Table, Table{
		{Name: "n", Values: []int32{10, 30, 0}, Nulls: []bool{false, true, true}},
		{Name: "flag", Values: []bool{true, true, true}},
		{Name: "label", Values: []string{"a", "b", "b"}},
	})
	requireEqual(t, result.Lineage, Lineage{[]bool{false, false, true}, []int32{0, 2, 2}, []int32{-1, -1, 0}})
	requireEqual(t, result.Report.Classes, []string{"a", "b"})
}

func TestCutsRowsAndDictionariesByBytes(t *testing.T) {
	const rows = 300_000
	texts := make([]string, rows)
	for row := range texts {
		texts[row] = fmt.Sprint("€€€", row)
	}
	server := answering(nil, status.Error(codes.Aborted, "enough"))
	table := Table{{Name: "text", Values: texts}, {Name: "label", Values: make([]int, rows)}}
	_, err := connect(t, server.serve(t)).Resample(t.Context(), table, smallJob)
	requireCode(t, err, codes.Aborted)
	sentRows, sentTexts := 0, []string{}
	for _, message := range server.uploads[0][1:] {
		requireEqual(t, proto.Size(message) < chunkBytes+100, true)
		sentRows += int(message.GetChunk().RowCount)
		sentTexts = append(sentTexts, message.GetChunk().Columns[0].NewStrings...)
	}
	requireEqual(t, sentRows, rows)
	requireEqual(t, slices.Equal(sentTexts, texts), true)
}

func TestRefusesBadInputByName(t *testing.T) {
	label := Column{Name: "label", Values: []bool{true}}
	for message, column := range map[string]Column{
		`"x" has 2 rows`:                  {Name: "x", Values: []int{1, 2}},
		`"x" holds a []complex128`:        {Name: "x", Values: []complex128{1}},
		`"x" has 1 values but 0 null`:     {Name: "x", Values: []int{1}, Nulls: []bool{}},
		`row 0 of column "x" is not`:      {Name: "x", Values: []string{"\xff"}},
		`no column "x", beside the label`: {Name: "y", Values: []int{1}},
	} {
		_, err := newUpload(Table{label, column}, Job{Label: "label", Group: "x"})
		if !strings.Contains(requireCode(t, err, codes.InvalidArgument).Message, message) {
			t.Errorf("got %v, want %s", err, message)
		}
	}
	_, err := newUpload(smallTable, Job{Label: "class"})
	requireEqual(t, requireCode(t, err, codes.InvalidArgument).Field, "label")
}

func TestRefusesMalformedReplies(t *testing.T) {
	for name, spoil := range map[string]func(s script) script{
		"no report":        func(s script) script { return s[:3] },
		"no sizes":         func(s script) script { return s[1:] },
		"no kept rows":     func(s script) script { return slices.Delete(s, 1, 2) },
		"missing rows":     func(s script) script { return slices.Delete(s, 2, 3) },
		"extra rows":       func(s script) script { return append(s, s[2]) },
		"two sizes":        func(s script) script { return append(s, s[0]) },
		"too many rows":    func(s script) script { s[0].GetSizes().AddedRows = 1 << 31; return s },
		"wrong kept count": func(s script) script { s[1].GetKept().Bitmap[0] = 1; return s },
		"no parent":        func(s script) script { s[2].GetRows().Parents = int32s(-1); return s },
		"far partner":      func(s script) script { s[2].GetRows().Partners = int32s(3); return s },
		"short lineage":    func(s script) script { s[2].GetRows().Parents = nil; return s },
		"no columns":       func(s script) script { s[2].GetRows().GetChunk().Columns = nil; return s },
		"short values":     func(s script) script { s[2].GetRows().GetChunk().Columns[0].Values = nil; return s },
		"bool of 2":        func(s script) script { s[2].GetRows().GetChunk().Columns[1].Values[0] = 2; return s },
		"unexpected null":  func(s script) script { s[2].GetRows().GetChunk().Columns[1].Validity = []byte{0}; return s },
		"unknown string":   func(s script) script { s[2].GetRows().GetChunk().Columns[2].Values[0] = 2; return s },
	} {
		t.Run(name, func(t *testing.T) {
			_, err := connect(t, answering(spoil(goodReply()), nil).serve(t)).Resample(t.Context(), smallTable, smallJob)
			requireEqual(t, requireCode(t, err, codes.Internal).Reason, "MALFORMED_REPLY")
		})
	}
}

func TestRetriesOnlyWhenUnavailableOrBusy(t *testing.T) {
	for name, want := range map[string]struct {
		ending   error
		attempts int
	}{
		"unavailable":            {status.Error(codes.Unavailable, ""), 5},
		"busy":                   {busy(time.Millisecond), 5},
		"busy past the deadline": {busy(time.Hour), 1},
		"too large":              {status.Error(codes.ResourceExhausted, ""), 1},
		"internal":               {status.Error(codes.Internal, ""), 1},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			server := answering(goodReply(), want.ending)
			result, err := connect(t, server.serve(t)).Resample(ctx, smallTable, smallJob)
			requireCode(t, err, status.Code(want.ending))
			requireEqual(t, result, (*Result)(nil))
			requireEqual(t, len(server.uploads), want.attempts)
		})
	}
}

func TestDeadlineEndsASilentCall(t *testing.T) {
	server := &mock{answer: func(context.Context, int) (script, error) { <-t.Context().Done(); return nil, nil }}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := connect(t, server.serve(t)).Resample(ctx, smallTable, smallJob)
	requireEqual(t, errors.Is(err, context.DeadlineExceeded), true)
}

func TestCancellationEndsACall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := &mock{answer: func(call context.Context, _ int) (script, error) { cancel(); <-call.Done(); return nil, nil }}
	_, err := connect(t, server.serve(t)).Resample(ctx, smallTable, smallJob)
	requireEqual(t, errors.Is(err, context.Canceled), true)
}

func TestCancellationEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := retry(ctx, 0, func() (int, error) { cancel(); return 0, busy(time.Hour) })
	requireCode(t, err, codes.Canceled)
}

func TestSendsATokenByTLSToATrustedServerOnly(t *testing.T) {
	identity, authority := certificate()
	server := answering(goodReply(), nil)
	address := server.serve(t, grpc.Creds(credentials.NewServerTLSFromCert(identity)))

	_, err := connect(t, address, WithTLS(&tls.Config{}), WithToken("secret")).Resample(t.Context(), smallTable, smallJob)
	requireCode(t, err, codes.Unavailable)
	requireEqual(t, len(server.uploads), 0)

	trusting := connect(t, address, WithTLS(&tls.Config{RootCAs: authority}), WithToken("secret"))
	_, err = trusting.Resample(t.Context(), smallTable, smallJob)
	requireEqual(t, err, nil)
	requireEqual(t, server.tokens, []string{"Bearer secret"})
}

func TestAllowsAClearTokenOnLoopbackOnly(t *testing.T) {
	check := func(address, token string) error {
		_, err := (&options{token: &token}).dialOptions(address)
		return err
	}
	requireEqual(t, check("localhost:1", "secret"), nil)
	requireCode(t, check("localhost.invalid:1", "secret"), codes.InvalidArgument)
	requireCode(t, check("localhost:1", "secret\n"), codes.InvalidArgument)
}

func TestListsMethods(t *testing.T) {
	methods, err := connect(t, answering(nil, nil).serve(t)).ListMethods(t.Context())
	requireEqual(t, err, nil)
	requireEqual(t, methods[0].Name, "smote")
}
