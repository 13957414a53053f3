package isoclass

// The protocol's bitmaps have a bit a row, least significant first.

func bitmapBytes(rows int) int { return (rows + 7) / 8 }

func bit(bitmap []byte, row int) bool { return bitmap[row/8]>>(row%8)&1 == 1 }

func validityOf(nulls []bool) []byte {
	bitmap := make([]byte, bitmapBytes(len(nulls)))
	for row, null := range nulls {
		if !null {
			bitmap[row/8] |= 1 << (row % 8)
		}
	}
	return bitmap
}
