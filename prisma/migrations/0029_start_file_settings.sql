-- AlterTable
ALTER TABLE "start_files" ADD COLUMN     "settings" JSONB;
