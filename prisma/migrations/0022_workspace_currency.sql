-- AlterTable
ALTER TABLE "workspaces" ADD COLUMN     "currency" JSONB;
