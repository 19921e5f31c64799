import java.io.*;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.*;

/** Writes an Excel workbook, reads it back and evaluates its formulas. */
public final class PoiJob {
    public static void main(String[] args) throws IOException {
        Workbook workbook = new HSSFWorkbook();
        File file = new File("loans.xls");
        Sheet sheet = workbook.createSheet("loans");
        for (int i = 1; i <= 100; i++) {
            Row row = sheet.createRow(i - 1);
            row.createCell(0).setCellValue("loan " + i);
            row.createCell(1).setCellValue(i * 250.5);
            row.createCell(2).setCellFormula("ROUND(PMT(0.01,12,-B" + i + "),2)+STDEV(B1:B100)");
        }
        try (OutputStream out = new FileOutputStream(file)) {
            workbook.write(out);
        }
        try (Workbook copy = WorkbookFactory.create(file, null, true)) {
            FormulaEvaluator evaluator = copy.getCreationHelper().createFormulaEvaluator();
            DataFormatter formatter = new DataFormatter();
            for (Row row : copy.getSheet("loans")) {
                System.out.println(
                        row.getCell(0)
                                + " "
                                + formatter.formatCellValue(row.getCell(2), evaluator));
            }
        }
    }
}
