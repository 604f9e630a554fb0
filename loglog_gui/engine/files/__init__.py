"""What LogLog writes and reads back: typed records, migrations, archives, journals and exports."""
