-- AlterTable
ALTER TABLE "missions" ADD COLUMN     "archivedAt" TIMESTAMPTZ(3),
ADD COLUMN     "archivedBy" TEXT;
