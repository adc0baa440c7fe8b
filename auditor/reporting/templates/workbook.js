// Rows of text as an xlsx file. In a CSV file, a spreadsheet would run `=1+1` and make 7 of `007`.
const LONGEST_CELL = 32767;

const crcTable = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});
const crc32 = (bytes) => ~bytes.reduce((crc, byte) => crcTable[(crc ^ byte) & 255] ^ (crc >>> 8), ~0) >>> 0;
const utf8 = (text) => new TextEncoder().encode(text);

// Uncompressed, and dated 1980.
const zip = (files) => {
  const short = (number) => [number & 255, (number >>> 8) & 255];
  const long = (number) => [...short(number), ...short(number >>> 16)];
  const parts = [];
  const directory = [];
  let offset = 0;
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [utf8(path), utf8(text)];
    const sizes = [...long(crc32(data)), ...long(data.length), ...long(data.length), ...short(name.length), 0, 0];
    const common = [20, 0, 0, 0, 0, 0, 0, 0, 33, 0, ...sizes];
    const header = Uint8Array.from([80, 75, 3, 4, ...common, ...name]);
    directory.push(80, 75, 1, 2, 20, 0, ...common, ...Array(10).fill(0), ...long(offset), ...name);
    parts.push(header, data);
    offset += header.length + data.length;
  }
  const count = short(parts.length / 2);
  const end = [80, 75, 5, 6, 0, 0, 0, 0, ...count, ...count, ...long(directory.length), ...long(offset), 0, 0];
  return [...parts, Uint8Array.from([...directory, ...end])];
};

const workbook = (rows, widths) => {
  const hex = (sign) => sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  const xml = (text) =>
    text
      .replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)
      .replace(/[\0-\x08\x0b-\x1f\ufffe\uffff]/g, (sign) => `_x${hex(sign)}_`);
  const cell = (text, column, line) =>
    `<c r="${String.fromCharCode(65 + column)}${line}" s="1" t="inlineStr"><is><t xml:space="preserve">${xml(text)}</t></is></c>`;
  const lines = rows.map((row, at) => `<row r="${at + 1}">${row.map((text, column) => cell(text, column, at + 1)).join("")}</row>`);
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" style="1" customWidth="1"/>`);
  const schemas = "http://schemas.openxmlformats.org";
  const [main, related] = [`${schemas}/spreadsheetml/2006/main`, `${schemas}/officeDocument/2006/relationships`];
  const type = "application/vnd.openxmlformats-officedocument.spreadsheetml";
  const links = (targets) =>
    `<Relationships xmlns="${schemas}/package/2006/relationships">` +
    Object.entries(targets).map(([kind, path]) => `<Relationship Id="${kind}" Type="${related}/${kind}" Target="${path}"/>`).join("") +
    "</Relationships>";
  const files = {
    "[Content_Types].xml":
      `<Types xmlns="${schemas}/package/2006/content-types">` +
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
      `<Override PartName="/xl/workbook.xml" ContentType="${type}.sheet.main+xml"/>` +
      `<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${type}.worksheet+xml"/>` +
      `<Override PartName="/xl/styles.xml" ContentType="${type}.styles+xml"/></Types>`,
    "_rels/.rels": links({ officeDocument: "xl/workbook.xml" }),
    "xl/_rels/workbook.xml.rels": links({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
    "xl/workbook.xml":
      `<workbook xmlns="${main}" xmlns:r="${related}"><sheets><sheet name="review" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    // Format 49 is text, so that what is typed into a cell later stays text too.
    "xl/styles.xml":
      `<styleSheet xmlns="${main}"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
      '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
      '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>' +
      '<cellXfs count="2"><xf xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/></cellXfs>' +
      '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
    "xl/worksheets/sheet1.xml":
      `<worksheet xmlns="${main}"><cols>${columns.join("")}</cols><sheetData>${lines.join("")}</sheetData></worksheet>`,
  };
  return new Blob(zip(files), { type: `${type}.sheet` });
};
