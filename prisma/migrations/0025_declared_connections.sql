-- AlterTable
ALTER TABLE "start_files" ADD COLUMN     "sealedConnections" TEXT;
