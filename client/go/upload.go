package isoclass

import "isoclass/internal/pb"

const (
	chunkBytes = 1 << 20
	// A dictionary string's tag and length.
	stringFramingBytes = 4
)

// An upload is a checked request, which can be sent any number of times.
type upload struct {
	header  *pb.Header
	columns []wireColumn
	rows    int
}

func newUpload(table Table, job Job) (*upload, error) {
	if table.Column(job.Label) == nil {
		return nil, invalid("label", "the table has no column %q for the label", job.Label)
	}
	if job.Group != "" && (job.Group == job.Label || table.Column(job.Group) == nil) {
		return nil, invalid("group", "the table has no column %q, beside the label, for the group", job.Group)
	}
	u := &upload{header: &pb.Header{Job: job.message(), ChangesOnly: true}}
	for j, column := range table {
		wire, err := newWireColumn(column)
		if err != nil {
			return nil, err
		}
		if j == 0 {
			u.rows = wire.cells.len()
		} else if wire.cells.len() != u.rows {
			return nil, invalid("table", "column %q has %d rows, but %q has %d", column.Name, wire.cells.len(), table[0].Name, u.rows)
		}
		u.columns = append(u.columns, wire)
		u.header.Columns = append(u.header.Columns, &pb.Column{
			Name: column.Name, Type: wire.kind, Role: job.role(column.Name), Categorical: column.Categorical,
		})
	}
	rowCount := uint64(u.rows)
	u.header.RowCount = &rowCount
	return u, nil
}

// messages yields the header, the dictionaries, then the rows.
func (u *upload) messages(yield func(*pb.ResampleRequest) bool) {
	if !yield(&pb.ResampleRequest{Part: &pb.ResampleRequest_Header{Header: u.header}}) {
		return
	}
	send := func(chunk *pb.Chunk) bool {
		return yield(&pb.ResampleRequest{Part: &pb.ResampleRequest_Chunk{Chunk: chunk}})
	}
	for _, chunk := range u.dictionaryChunks() {
		if !send(chunk) {
			return
		}
	}
	rowBytes := 0
	for _, column := range u.columns {
		rowBytes += column.cells.width()
	}
	step := max(1, chunkBytes/rowBytes)
	for first := 0; first < u.rows; first += step {
		if !send(u.chunk(first, min(step, u.rows-first))) {
			return
		}
	}
}

func (u *upload) chunk(first, count int) *pb.Chunk {
	chunk := &pb.Chunk{RowCount: uint32(count)}
	for _, column := range u.columns {
		chunk.Columns = append(chunk.Columns, column.read(first, count))
	}
	return chunk
}

func (u *upload) dictionaryChunks() (chunks []*pb.Chunk) {
	room := 0
	for j, column := range u.columns {
		for _, text := range column.dictionary {
			size := len(text) + stringFramingBytes
			if size > room {
				chunks, room = append(chunks, u.chunk(0, 0)), chunkBytes
			}
			last := chunks[len(chunks)-1].Columns[j]
			last.NewStrings = append(last.NewStrings, text)
			room -= size
		}
	}
	return chunks
}
